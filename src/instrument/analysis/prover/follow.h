/* Follows a function's body once, with terms in place of values. Expressions, statements and loops
 * contain each other, so their files share this header. */
#ifndef CLASSERT_INSTRUMENT_ANALYSIS_PROVER_FOLLOW_H
#define CLASSERT_INSTRUMENT_ANALYSIS_PROVER_FOLLOW_H

#include "instrument/analysis/prover/state.h"

/* Follows any node, and returns its value, which value_of also gives afterwards. */
struct value follow(struct prover *prover, struct node *node);

/* Follows a condition. The prover's state becomes that in which it is true, and the result is that
 * in which it is false. */
struct state follow_test(struct prover *prover, struct node *test);

/* The same for a test of whether two terms are equal. */
struct state follow_equality(struct prover *prover, uint32_t a, uint32_t b);

/* For the exact pass: the value, 1 or 0, of a comparison that has just been followed; of whether a
 * term is other than zero; and of a condition that has left these two states. */
uint32_t truth_of_comparison(const struct prover *prover, const struct node *comparison);
uint32_t truth_of_term(const struct prover *prover, uint32_t term);
uint32_t truth_of_states(const struct state *yes, const struct state *no);

void follow_statement(struct prover *prover, struct node *node);
void follow_loop(struct prover *prover, struct node *loop);
void follow_one_turn(struct prover *prover, struct node *loop);

/* `arguments` has a value for each parameter. `caller` gives the facts and the limits. `call` is
 * NULL for the function that a pass starts from. */
struct value follow_function(const struct prover *caller, struct function *function,
                             const struct value *arguments, const struct node *call);

#endif
