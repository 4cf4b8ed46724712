/* The statements that can repeat: loops, and gotos that lead back. All are called loops here. */
#ifndef CLASSERT_INSTRUMENT_ANALYSIS_REPEATS_H
#define CLASSERT_INSTRUMENT_ANALYSIS_REPEATS_H

#include "instrument/model/tree.h"

/* A `do ... while (0)` is no loop. */
bool node_repeats(const struct node *node);

/* For a goto, this takes all of the function to be in the loop. */
bool loop_has_barrier(const struct function *function, const struct node *loop);

/* Whether a NODE_LOOP ends after as many turns, whatever its body computes or reads. */
bool loop_only_counts(const struct node *loop);

#endif
