/* What the prover learns from a condition, both where it is true and where it is false. */
#include "instrument/analysis/prover/follow.h"

static void learn(struct state *state, uint32_t term, enum term_op limit, uint32_t other)
{
    uint32_t bound = term_of(limit, term_refined(state->facts, term), other, 0);
    state->facts = facts_add(state->facts, term, bound);
    state->live = term_of(TERM_REACHED, state->live, bound, 0);
}

/* Learns that a + gap <= b. The difference is remembered too, for code like `if (i >= k) x[i - k]`.
 */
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
    if (prover->ignores_variables || !scalar || out_of_effort(prover))
        return no;
    if (!is_comparison(inner))
        learn_equality(&no, &prover->state, value, 0);
    else if (type_is_scalar_integer(operand(inner, 0)->type) &&
             type_is_scalar_integer(operand(inner, 1)->type))
        learn_comparison(&prover->state, &no, inner);
    return no;
}

struct state follow_test(struct prover *prover, struct node *test)
{
    struct state no = follow_both_ways(prover, test);
    uint32_t never_false = term_of(TERM_REACHED, no.live, term_any(NULL), 0);
    *one_way_of(test) = term_of(TERM_REACHED, prover->state.live, never_false, 0);
    return no;
}
