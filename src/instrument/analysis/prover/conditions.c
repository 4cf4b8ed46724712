/* What the prover learns from a condition, both where it is true and where it is false. */
#include "instrument/analysis/prover/follow.h"

static void learn(struct state *state, uint32_t term, enum term_op limit, uint32_t other)
{
    uint32_t bound = term_of(limit, term_refined(state->facts, term), other, 0);
    state->facts = facts_add(state->facts, term, bound);
    state->live = term_of(TERM_REACHED, state->live, bound, 0);
}

/* Learns that a + gap <= b. The difference is remembered too, for code like
 * `if (i >= k) x[i - k]`. */
static void learn_order(struct state *state, uint32_t a, uint32_t b, int gap)
{
    uint32_t step = term_constant(gap);
    uint32_t low = term_refined(state->facts, a), high = term_refined(state->facts, b);
    learn(state, a, TERM_AT_MOST, term_of(TERM_SUBTRACT, high, step, 0));
    learn(state, b, TERM_AT_LEAST, term_of(TERM_ADD, low, step, 0));
    if (term_at(a)->op != TERM_CONSTANT && term_at(b)->op != TERM_CONSTANT)
        learn(state, term_of(TERM_SUBTRACT, b, a, 0), TERM_AT_LEAST, step);
}

static void learn_equality(struct state *equal, struct state *unequal, uint32_t a, uint32_t b)
{
    for (int side = 0; side < 2; side++) {
        uint32_t term = side ? b : a, other = side ? a : b;
        learn(equal, term, TERM_MEET, term_refined(equal->facts, other));
        learn(unequal, term, TERM_EXCEPT, term_refined(unequal->facts, other));
    }
}

static void learn_comparison(struct state *yes, struct state *no, const struct node *test)
{
    uint32_t a = value_of(operand(test, 0))->term, b = value_of(operand(test, 1))->term;
    if (node_op_is(test, "== !=")) {
        learn_equality(*test->op == '=' ? yes : no, *test->op == '=' ? no : yes, a, b);
        return;
    }
    bool less = *test->op == '<', strict = !test->op[1];
    learn_order(yes, less ? a : b, less ? b : a, strict);
    learn_order(no, less ? b : a, less ? a : b, !strict);
}

static bool is_comparison(const struct node *node)
{
    return node->form == NODE_BINARY && node_op_is(node, "< <= > >= == !=");
}

static struct state swapped(struct prover *prover, struct state other)
{
    struct state present = state_fork(&prover->state);
    prover->state = other;
    return present;
}

static struct state follow_logical(struct prover *prover, const struct node *test)
{
    struct state settled = follow_test(prover, operand(test, 0));
    if (*test->op == '|')
        settled = swapped(prover, settled);
    struct state no = follow_test(prover, operand(test, 1));
    if (*test->op == '|') {
        state_join(prover, settled);
        return no;
    }
    struct state yes = swapped(prover, no);
    state_join(prover, settled);
    return swapped(prover, yes);
}

/* Where one way is never taken, the other is as sure as the test was. */
static void share_sureness(const struct prover *prover, struct state *yes, struct state *no)
{
    if (!prover->is_exact)
        return;
    yes->sure = term_both(yes->sure, term_of(TERM_REACHED, no->live, term_any(NULL), 0));
    no->sure = term_both(no->sure, term_of(TERM_REACHED, yes->live, term_any(NULL), 0));
}

static void learn_test(struct state *yes, struct state *no, const struct node *test, uint32_t value)
{
    if (!is_comparison(test))
        learn_equality(no, yes, value, 0);
    else if (type_is_scalar_integer(operand(test, 0)->type) &&
             type_is_scalar_integer(operand(test, 1)->type))
        learn_comparison(yes, no, test);
}

static struct state follow_both_ways(struct prover *prover, struct node *test)
{
    struct node *inner = as_written(test);
    bool scalar = type_is_scalar_integer(inner->type);
    if (scalar && inner->form == NODE_LOGICAL)
        return follow_logical(prover, inner);
    if (scalar && inner->form == NODE_UNARY && node_op_is(inner, "!"))
        return swapped(prover, follow_test(prover, operand(inner, 0)));
    uint32_t value = follow(prover, test).term;
    struct state no = state_fork(&prover->state);
    if (!prover->ignores_variables && scalar && !out_of_effort(prover))
        learn_test(&prover->state, &no, inner, value);
    share_sureness(prover, &prover->state, &no);
    return no;
}

struct state follow_test(struct prover *prover, struct node *test)
{
    struct state no = follow_both_ways(prover, test);
    uint32_t never_false = term_of(TERM_REACHED, no.live, term_any(NULL), 0);
    *one_way_of(test) = term_of(TERM_REACHED, prover->state.live, never_false, 0);
    return no;
}

struct state follow_equality(struct prover *prover, uint32_t a, uint32_t b)
{
    struct state no = state_fork(&prover->state);
    learn_equality(&prover->state, &no, a, b);
    share_sureness(prover, &prover->state, &no);
    return no;
}

uint32_t truth_of_states(const struct state *yes, const struct state *no)
{
    return term_of(TERM_JOIN, term_of(TERM_REACHED, yes->live, term_constant(1), 0),
                   term_of(TERM_REACHED, no->live, 0, 0), 0);
}

uint32_t truth_of_comparison(const struct prover *prover, const struct node *comparison)
{
    struct state yes = {.facts = prover->state.facts}, no = yes;
    learn_test(&yes, &no, comparison, 0);
    return truth_of_states(&yes, &no);
}

uint32_t truth_of_term(const struct prover *prover, uint32_t term)
{
    struct state yes = {.facts = prover->state.facts}, no = yes;
    learn_equality(&no, &yes, term, 0);
    return truth_of_states(&yes, &no);
}
