/* What a kernel's atomics mean for the order of its work-items. */
#ifndef CLASSERT_INSTRUMENT_ANALYSIS_PROVER_ATOMICS_H
#define CLASSERT_INSTRUMENT_ANALYSIS_PROVER_ATOMICS_H

#include "instrument/model/tree.h"

/* Whether correct runs of these functions can leave different bytes, as an append to a list does.
 * Integer totals, whose earlier values nobody looks at, come out the same in any order. */
bool atomics_order_matters(const struct list *functions);

#endif
