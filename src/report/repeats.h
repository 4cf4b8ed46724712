/* Tells a new fault from one that repeats, and counts both in the tallies. Two faults are the same
 * if they have the same site, kernel and host line. */
#ifndef CLASSERT_REPORT_REPEATS_H
#define CLASSERT_REPORT_REPEATS_H

#include "report/fault.h"

/* Returns whether this is the first time. It needs the report's lock. */
bool repeats_count(const struct fault *fault);

#endif
