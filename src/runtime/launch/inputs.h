/* Reads a launch's inputs (prepare/launch_inputs.h) out of its kernel's arguments. */
#ifndef CLASSERT_RUNTIME_LAUNCH_INPUTS_H
#define CLASSERT_RUNTIME_LAUNCH_INPUTS_H

#include "runtime/prepare/kernels.h"

/* These need the kernel's lock, and a binding whose range is the launch's. The first returns NULL
 * for lack of memory. */
struct launch_inputs *launch_inputs_new(const struct kernel *kernel, const struct binding *binding);
bool launch_inputs_match(const struct launch_inputs *inputs, const struct kernel *kernel,
                         const struct binding *binding);

#endif
