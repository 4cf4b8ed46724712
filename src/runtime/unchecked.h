/* Says, once, that something has run without its checks. */
#ifndef CLASSERT_RUNTIME_UNCHECKED_H
#define CLASSERT_RUNTIME_UNCHECKED_H

#include "runtime/kernels.h"

/* Once for each reason, and for each kernel's name or for the `whole_program`. */
void unchecked_kernel(const struct kernel *kernel, bool whole_program, uint64_t launch,
                      const char *reason);
void unchecked_unknown(const char *reason);

#endif
