/* Tells a new fault from one that repeats, and counts both in the tallies, under their causes. Two
 * faults are the same if they have the same site, kernel and host line. */
#ifndef CLASSERT_REPORT_REPEATS_H
#define CLASSERT_REPORT_REPEATS_H

#include "report/causes.h"

struct sighting {
    bool is_new;
    const struct cause *folded_into; /* NULL unless another fault is the report of its cause */
};

/* It needs the report's lock. */
struct sighting repeats_count(const struct fault *fault);

#endif
