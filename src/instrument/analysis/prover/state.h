/* What the prover knows at one point of a function. */
#ifndef CLASSERT_INSTRUMENT_ANALYSIS_PROVER_STATE_H
#define CLASSERT_INSTRUMENT_ANALYSIS_PROVER_STATE_H

#include "instrument/analysis/prover/terms.h"

struct state {
    struct value *values; /* by the variables' slots */
    bool shared;          /* another state has the same `values`, so a write must copy the array */
    const struct facts *facts;
    uint32_t live; /* a term that is empty if this point is never reached */
    uint32_t sure; /* in the exact pass, the claim that this point is reached */
};

/* How many of each the function has had so far. Those that end within a loop or a switch are taken
 * off again after it. */
struct jumps {
    unsigned breaks, continues, returns;
};

/* One call of a function, whose body is followed anew for each. */
struct prover {
    struct function *function;
    struct state state;
    bool ignores_variables; /* no variable is followed, and no condition teaches anything */
    bool skips_guards, skips_footprints; /* another pass over the same nodes does that work */
    bool skips_calls;
    bool is_exact; /* the pass of formulas.h, which alone needs the next three members */
    struct jumps jumps;
    int loop_depth;         /* with the callers' loops */
    struct source *sources; /* see parts.h */
    double weight;
    struct value result;
    bool has_result;
    size_t *effort, most_effort;
    /* For each function: whether a guard that is not proved yet is reached. */
    const bool *has_unproved;
};

struct state state_fork(struct state *state);
bool state_is_dead(const struct state *state);

/* Where two paths of control meet: keeps only what is true both in the present state and in
 * `other`. */
void state_join(struct prover *prover, struct state other);

/* value_exported builds one state's facts into a value, which can then be used in any other state.
 * value_either covers both of two such values. */
uint32_t term_exported(const struct state *state, uint32_t term);
struct value value_exported(const struct state *state, struct value value);
struct value value_either(struct value a, struct value b);

/* In the exact pass, the present point is no longer sure to be reached. */
void doubt_arrival(struct prover *prover);

bool prover_follows(const struct prover *prover, const struct variable *variable);
struct value variable_get(const struct prover *prover, const struct variable *variable);
void variable_set(struct prover *prover, const struct variable *variable, struct value value);

/* find_setters lists the nodes under `root` that set a followed variable, and forget makes the
 * values of those variables unknown. */
struct list find_setters(struct prover *prover, const struct node *root);
void forget(struct prover *prover, const struct list *setters);

bool out_of_effort(const struct prover *prover);
bool is_past_half_effort(const struct prover *prover);

/* Takes the claims of the node's guards, with the values that are now on it and its operands. */
void judge_guards(struct prover *prover, const struct node *node);

#endif
