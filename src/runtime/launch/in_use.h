/* A buffer may be larger than what the host has in it, as one from a pool is. OpenCL does not show
 * that, so the host tells us, and the bounds check then ends where its data does. */
#ifndef CLASSERT_RUNTIME_LAUNCH_IN_USE_H
#define CLASSERT_RUNTIME_LAUNCH_IN_USE_H

#include "runtime/prepare/kernels.h"

/* These need the kernel's lock. */

/* For a buffer or an SVM pointer that has just been set: shortens the argument's extent, and notes
 * where the host got the memory. */
void in_use_apply(struct argument *argument, const void *memory, struct extent *extent);

/* For a launch, since the host may have told us more after it set the arguments. */
void in_use_refresh(struct kernel *kernel);

#endif
