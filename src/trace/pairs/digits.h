/* Finds the statement that has lost a result's digits, from two traces of one twin: one with the
 * usual rounding, and one with another. It follows the error back from the store, and names
 * the step in which that error grew most. */
#ifndef CLASSERT_TRACE_PAIRS_DIGITS_H
#define CLASSERT_TRACE_PAIRS_DIGITS_H

#include "trace/pairs/parting.h"

struct loss {
    struct parting parting; /* PARTS_AT_READ if the error came from another work-item */
    double growth;          /* how many times the error grew there */
    /* The traces part at a comparison, or where a value becomes a whole number. The error was then
     * followed back from there. */
    bool has_tipped;
};

/* Finds nothing if the two traces store the same in the target, to within the tolerance. */
struct loss digits_find(const struct pairing *pairing, struct target target, double tolerance);

#endif
