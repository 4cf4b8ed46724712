/* A launch that the reference could not run. On another device, a failed build, a passed limit, a
 * crash and a hang are each a fault, unless the host has made its launch for its own device. */
#ifndef CLASSERT_RUNTIME_COMPARE_FAILURES_H
#define CLASSERT_RUNTIME_COMPARE_FAILURES_H

#include "runtime/compare/comparison.h"

/* How long the reference may take over the original. */
double patience_for_original(const struct comparison *comparison);

/* Takes what remote_run has returned. Returns why the launch is not compared, or NULL if that has
 * become a report. */
const char *failure_judge(struct comparison *comparison, const char *why_not);

#endif
