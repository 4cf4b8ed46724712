/* Tracing changes a kernel's timing and its optimisation, so a difference that comes of a race or
 * of an overflow may not show in any trace. The checks for those still know its line. */
#ifndef CLASSERT_RUNTIME_COMPARE_CAUSE_H
#define CLASSERT_RUNTIME_COMPARE_CAUSE_H

#include "runtime/compare/comparison.h"

/* Runs the launch here with those checks. If one fails, the fault moves to its line, and the place
 * that the fault had becomes its second. */
void cause_find(struct fault *fault, const struct comparison *comparison);

#endif
