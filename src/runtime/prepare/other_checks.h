/* Instruments a program again with other checks: fewer, for a kernel whose twin cannot be built or
 * launched with them all, or one more, such as the trace. */
#ifndef CLASSERT_RUNTIME_PREPARE_OTHER_CHECKS_H
#define CLASSERT_RUNTIME_PREPARE_OTHER_CHECKS_H

#include "runtime/prepare/twin.h"

/* The result lives as long as `twin`. It is NULL for lack of memory, and has no table if the
 * program could not be instrumented. */
struct twin *twin_with_checks(struct twin *twin, unsigned checks);

#endif
