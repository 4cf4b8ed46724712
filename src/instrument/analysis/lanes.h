/* A condition that is a vector skips nothing: both sides of its ?: are evaluated for every lane,
 * and so is the right side of its && and ||. Then each lane takes one result, as it does from
 * select(). */
#ifndef CLASSERT_INSTRUMENT_ANALYSIS_LANES_H
#define CLASSERT_INSTRUMENT_ANALYSIS_LANES_H

#include "instrument/model/tree.h"

/* Sets each function's `called_for_all_lanes`. */
void lanes_trace(const struct program *program);

/* Whether a node may be evaluated for lanes whose result such a condition then discards. */
bool lanes_may_discard(const struct function *function, const struct node *node);

#endif
