/* One cause, one report. A fault that has the cause of an earlier one is folded into it: the text
 * only names its place, in a note on that report. These have one cause:
 *
 *   - the faults on one line of programs that a host builds from one source;
 *   - the races of a kernel that one barrier would cure, or else that have one write in common;
 *   - the NaNs of a kernel that come to one use, and all of them once it has had a few reports.
 *
 * All of this needs the report's lock. */
#ifndef CLASSERT_REPORT_CAUSES_H
#define CLASSERT_REPORT_CAUSES_H

#include "report/fault.h"

#include <stdio.h>

struct cause {
    struct fault first; /* its report's places, kernel and expression, and no more */
    size_t folded;      /* how many other faults it has */
};

/* For a fault that is no repeat, from this line of the host: returns an earlier fault's cause, with
 * `folded` raised, or else a new one, whose `folded` is 0. It lasts for ever. Returns NULL for lack
 * of memory. */
struct cause *cause_of(const struct fault *fault, const char *host);

/* Writes a note for each cause that faults have been folded into since the last call. `out` may
 * be NULL, to drop them. */
void causes_put_notes(FILE *out);

#endif
