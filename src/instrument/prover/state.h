/* What the prover knows at one point of a function. */
#ifndef CLASSERT_INSTRUMENT_PROVER_STATE_H
#define CLASSERT_INSTRUMENT_PROVER_STATE_H

#include "instrument/prover/terms.h"

struct state {
    struct value *values; /* by the variables' slots */
    bool shared;          /* another state has the same array, so a write must copy it */
    const struct facts *facts;
    uint32_t live; /* a term that is empty if this point is never reached */
};

/* One call of a function, whose body is followed anew for each. */
struct prover {
    struct function *function;
    struct state state;
    bool blind; /* no local variable is followed and no test is believed */
    bool quiet; /* this is a look ahead, which judges no guard */
    bool alone; /* calls are not followed */
    double weight;
    struct value result;
    bool has_result;
    size_t *effort, most_effort;
    const bool *has_doubts; /* by function: some guard that it reaches is not proved yet */
};

struct state state_fork(struct state *state);
bool state_is_dead(const struct state *state);

/* Moves to where `other` and the present state meet. */
void state_join(struct prover *prover, struct state other);

/* A value as it is known in one state, to be used in any; and one that is either of two such. */
struct value value_exported(const struct state *state, struct value value);
struct value value_either(struct value a, struct value b);

bool prover_follows(const struct prover *prover, const struct variable *variable);
struct value variable_get(const struct prover *prover, const struct variable *variable);
void variable_set(struct prover *prover, const struct variable *variable, struct value value);

/* The nodes under `root` that set a followed variable; and forgetting those variables' values. */
struct list find_setters(struct prover *prover, const struct node *root);
void forget(struct prover *prover, const struct list *setters);

bool prover_is_spent(const struct prover *prover);

/* Takes the claims of the node's guards, with the values that are now on it and its operands. */
void judge_guards(struct prover *prover, const struct node *node);

#endif
