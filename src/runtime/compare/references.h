/* What each sort of reference does with a launch. */
#ifndef CLASSERT_RUNTIME_COMPARE_REFERENCES_H
#define CLASSERT_RUNTIME_COMPARE_REFERENCES_H

#include "runtime/compare/comparison.h"

/* The comparison has its members up to `can_run_here`, and is otherwise zeroed. This reports what
 * it finds. It returns why the launch could not be compared, or NULL. */
const char *comparison_run(struct comparison *comparison);
void comparison_free(struct comparison *comparison);

#endif
