/* The allocations of cl_intel_unified_shared_memory, which are recorded as fine-grained SVM. */
#ifndef CLASSERT_RUNTIME_INTERCEPT_UNIFIED_MEMORY_H
#define CLASSERT_RUNTIME_INTERCEPT_UNIFIED_MEMORY_H

#include "runtime/intercept/relays.h"

/* The last row has no names. */
extern const struct wrapping unified_memory_functions[];

#endif
