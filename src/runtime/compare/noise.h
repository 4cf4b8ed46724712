/* Runs with other rounding, in a worker. OpenCL/rounding/ makes them. */
#ifndef CLASSERT_RUNTIME_COMPARE_NOISE_H
#define CLASSERT_RUNTIME_COMPARE_NOISE_H

#include "runtime/compare/comparison.h"

/* These return NULL, or why the launch cannot be compared. */

/* Leaves of the comparison's difference only what no device's rounding could have made. */
const char *noise_explain(struct comparison *comparison);

/* For `--compare rounding`: tries a few roundings, until one gives a difference. `there` is then
 * the side that does. */
const char *noise_try(struct comparison *comparison, struct side *there);

#endif
