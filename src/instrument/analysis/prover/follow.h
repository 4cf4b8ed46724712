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

void follow_statement(struct prover *prover, struct node *node);
void follow_loop(struct prover *prover, struct node *loop);

/* `arguments` has a value for each parameter. `caller` gives the facts and the limits. */
struct value follow_function(const struct prover *caller, struct function *function,
                             const struct value *arguments);

#endif
