/* Pairs the steps of one work-item's traces on two sides, by their lines. The sides may have taken
 * different branches of an #if, and a step on a line that only one of them runs has no partner. */
#ifndef CLASSERT_TRACE_PAIRS_PAIRING_H
#define CLASSERT_TRACE_PAIRS_PAIRING_H

#include "trace/trace.h"

enum side_name { HERE, THERE, SIDES };

struct pairing {
    const struct trace *traces[SIDES];
    const struct step **partners[SIDES]; /* by step: the other side's, or NULL */
    struct pool pool;
};

/* Pairs as far as the traces keep in step. Returns false for lack of memory. Free the pool. */
bool pairing_start(struct pairing *pairing, const struct trace *here, const struct trace *there);

static inline const struct step *partner_of(const struct pairing *pairing, enum side_name side,
                                            const struct step *step)
{
    return pairing->partners[side][step - pairing->traces[side]->steps.at];
}

#endif
