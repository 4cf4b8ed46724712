/* Says, once, that something has run without its checks. */
#ifndef CLASSERT_RUNTIME_LAUNCH_UNCHECKED_H
#define CLASSERT_RUNTIME_LAUNCH_UNCHECKED_H

#include "runtime/prepare/kernels.h"

/* Counts a launch that had no checks at all, which fails the run unless a rule suppresses it.
 * `kernel` is NULL if it is not known. Each reason is given once for each kernel's name. */
void unchecked_launch(const struct kernel *kernel, uint64_t launch, const char *reason);

/* For where a test or an expectation begins or ends: the next such launch of each kernel is
 * reported again, so that what one test was told does not let the next one pass. */
void unchecked_forget_launches(void);

/* For a gap in some checks (launch_add_gap). Each reason is given once for each kernel's name. */
void unchecked_kernel(const struct kernel *kernel, uint64_t launch, const char *reason);

#endif
