#include "instrument/analysis/prover/state.h"

#include "instrument/analysis/origin.h"
#include "instrument/model/guard.h"

#include <string.h>

enum { PARTS = sizeof(struct value) / sizeof(uint32_t) };

/* A value's terms, to be treated alike. */
union parts {
    struct value value;
    uint32_t terms[PARTS];
};

struct state state_fork(struct state *state)
{
    state->shared = true;
    return *state;
}

bool state_is_dead(const struct state *state)
{
    return range_is_empty(term_range(state->live));
}

bool out_of_effort(const struct prover *prover)
{
    return *prover->effort + terms_effort() > prover->most_effort;
}

bool is_past_half_effort(const struct prover *prover)
{
    return *prover->effort + terms_effort() > prover->most_effort / 2;
}

uint32_t term_exported(const struct state *state, uint32_t term)
{
    return term_of(TERM_REACHED, state->live, term_refined(state->facts, term), 0);
}

struct value value_exported(const struct state *state, struct value value)
{
    union parts parts = {value};
    for (int i = 0; i < PARTS; i++)
        parts.terms[i] = term_exported(state, parts.terms[i]);
    return parts.value;
}

struct value value_either(struct value a, struct value b)
{
    union parts left = {a}, right = {b};
    for (int i = 0; i < PARTS; i++)
        left.terms[i] = term_of(TERM_JOIN, left.terms[i], right.terms[i], 0);
    return left.value;
}

static struct value *own_values(struct prover *prover)
{
    struct state *state = &prover->state;
    size_t count = prover->function->variables.count;
    if (state->shared) {
        state->values = memcpy(arena_new(count * sizeof *state->values), state->values,
                               count * sizeof *state->values);
        state->shared = false;
        *prover->effort += count / 4;
    }
    return state->values;
}

void state_join(struct prover *prover, struct state other)
{
    struct state *state = &prover->state;
    if (state_is_dead(&other) || prover->ignores_variables)
        return;
    if (state_is_dead(state)) {
        *state = other;
        return;
    }
    for (size_t slot = 0; state->values != other.values && slot < prover->function->variables.count;
         slot++) {
        union parts mine = {state->values[slot]}, theirs = {other.values[slot]};
        if (!memcmp(&mine, &theirs, sizeof mine))
            continue;
        for (int i = 0; i < PARTS; i++)
            if (mine.terms[i] != theirs.terms[i])
                mine.terms[i] = term_of(TERM_JOIN, term_exported(state, mine.terms[i]),
                                        term_exported(&other, theirs.terms[i]), 0);
        own_values(prover)[slot] = mine.value;
    }
    state->facts = facts_common(state->facts, other.facts);
    if (state->live != other.live)
        state->live = term_of(TERM_JOIN, state->live, other.live, 0);
    if (state->sure != other.sure)
        state->sure = term_of(TERM_MAX, state->sure, other.sure, 0);
}

void doubt_arrival(struct prover *prover)
{
    if (prover->is_exact)
        prover->state.sure = term_any(NULL);
}

bool prover_follows(const struct prover *prover, const struct variable *variable)
{
    return variable && variable_is_followed(variable) && !variable->type->is_volatile &&
           (type_is_scalar_integer(variable->type) || type_is_pointer(variable->type) ||
            variable->type->category == TYPE_SAMPLER || variable->type->category == TYPE_IMAGE) &&
           (!prover->ignores_variables || (variable->parameter >= 0 && !variable->assigned));
}

struct value variable_get(const struct prover *prover, const struct variable *variable)
{
    return prover_follows(prover, variable) ? prover->state.values[variable->slot]
                                            : value_unknown(variable->type);
}

void variable_set(struct prover *prover, const struct variable *variable, struct value value)
{
    if (prover_follows(prover, variable))
        own_values(prover)[variable->slot] = value;
}

static void add_setters(struct prover *prover, const struct node *node, struct list *setters)
{
    ++*prover->effort;
    if (prover_follows(prover, node_sets(node)))
        list_add(setters, node);
    EACH (struct node, inner, node->operands)
        add_setters(prover, inner, setters);
}

struct list find_setters(struct prover *prover, const struct node *root)
{
    struct list setters = {0};
    if (!prover->ignores_variables)
        add_setters(prover, root, &setters);
    return setters;
}

/* p++, p += n and p = p + n leave a pointer in the buffer that it was in. */
static bool only_moves(const struct node *setter)
{
    const struct variable *variable = node_sets(setter);
    if (setter->form == NODE_DECLARE || !type_is_pointer(variable->type))
        return false;
    return setter->form != NODE_ASSIGN || origin_of(operand(setter, 1)).variable == variable;
}

void forget(struct prover *prover, const struct list *setters)
{
    EACH (struct node, setter, *setters) {
        const struct variable *variable = node_sets(setter);
        struct value unknown = value_unknown(variable->type);
        if (only_moves(setter))
            unknown.parameter = variable_get(prover, variable).parameter;
        variable_set(prover, variable, unknown);
    }
}

static void judge(struct prover *prover, struct guard *guard)
{
    if (guard->proved || prover->skips_guards)
        return;
    uint32_t claim = guard->method->claim ? guard->method->claim(guard) : term_any(NULL);
    claim = term_exported(&prover->state, claim);
    guard->claim = guard->visited ? term_both(guard->claim, claim) : claim;
    guard->weight = (guard->visited ? guard->weight : 0) + prover->weight;
    guard->visited = true;
}

void judge_guards(struct prover *prover, const struct node *node)
{
    EACH (struct guard, guard, node->guards)
        judge(prover, guard);
}
