/* Chooses what runs in a launch, by proving what can be proved from its range and arguments. */
#ifndef CLASSERT_RUNTIME_CHOICE_H
#define CLASSERT_RUNTIME_CHOICE_H

#include "runtime/kernels.h"

/* Needs the kernel's lock, all its arguments, and a binding with no obstacle. Returns false if the
 * original can run, because no guard could fail. Otherwise sets *variant, to NULL for lack of
 * memory. */
bool choose_variant(const struct kernel *kernel, struct binding *binding,
                    const struct geometry_of_launch *geometry, const struct variant **variant);

#endif
