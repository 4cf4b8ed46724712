/* Says, once, that something has run without its checks. */
#ifndef CLASSERT_RUNTIME_LAUNCH_UNCHECKED_H
#define CLASSERT_RUNTIME_LAUNCH_UNCHECKED_H

#include "runtime/prepare/kernels.h"

/* Each reason is given once for each kernel's name, or once for the `whole_program`. */
void unchecked_kernel(const struct kernel *kernel, bool whole_program, uint64_t launch,
                      const char *reason);
void unchecked_unknown(const char *reason);

#endif
