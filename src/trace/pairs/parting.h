/* Finds the first place at which two traces of one work-item part by more than rounding. */
#ifndef CLASSERT_TRACE_PAIRS_PARTING_H
#define CLASSERT_TRACE_PAIRS_PARTING_H

#include "trace/pairs/moments.h"
#include "trace/pairs/pairing.h"

struct parting {
    enum {
        PARTS_NOWHERE,
        PARTS_IN_STEP,    /* the statement made different values from like ones */
        PARTS_AT_ADDRESS, /* it touched different elements */
        PARTS_AT_READ,    /* it read different values, which this work-item has not written */
        PARTS_AT_ATOMIC   /* an atomic returned different values */
    } sort;
    struct moment at[SIDES]; /* one side has no step if only the other has the statement */
    bool is_exact;           /* no floating-point value has come up, so rounding has no part */
};

/* The element whose difference is to be explained. */
struct target {
    const char *object;
    int64_t offset;
};

/* `tolerance` is as in a struct leeway. Without `sees_atomics`, their results count for nothing. */
struct parting parting_find(const struct pairing *pairing, struct target target, double tolerance,
                            bool sees_atomics);

/* Whether the values in which the traces part are handed on, through variables, into what is stored
 * in the target, with no atomic on their way. */
bool parting_reaches(const struct pairing *pairing, struct parting parting, struct target target);

#endif
