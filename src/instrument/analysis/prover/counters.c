#include "instrument/analysis/prover/counters.h"

#include "instrument/analysis/prover/arithmetic.h"
#include "instrument/analysis/prover/follow.h"

struct list loop_setters(struct prover *prover, const struct node *loop, struct list *in_body)
{
    struct list setters = find_setters(prover, operand(loop, LOOP_TEST));
    struct list in_step = find_setters(prover, operand(loop, LOOP_STEP));
    *in_body = find_setters(prover, operand(loop, LOOP_BODY));
    EACH (struct node, setter, *in_body)
        list_add(&setters, setter);
    EACH (struct node, setter, in_step)
        list_add(&setters, setter);
    return setters;
}

static enum loop_part loop_part_of(const struct node *loop, const struct node *node)
{
    for (; node->parent != loop; node = node->parent)
        if (node->parent->form == NODE_LOOP)
            return LOOP_PARTS;
    return node == operand(loop, LOOP_STEP)   ? LOOP_STEP
           : node == operand(loop, LOOP_BODY) ? LOOP_BODY
                                              : LOOP_TEST;
}

/* i++, i += n, i = i + n, and the same with - * / << >>. */
static bool read_counter(struct counter *counter, const struct node *setter)
{
    const struct node *operation = setter;
    if (setter->form == NODE_ASSIGN) {
        operation = as_written(operand(setter, 1));
        if (operation->form != NODE_BINARY ||
            as_written(operand(operation, 0))->variable != node_sets(setter) ||
            operand(operation, 0)->type->category != TYPE_INTEGER)
            return false;
    }
    *counter =
        (struct counter){.variable = node_sets(setter),
                         .setter = setter,
                         .op = {*operation->op},
                         .amount = operation->operands.count > 1 ? operand(operation, 1) : NULL};
    return node_op_is(operation, "++ -- + - * / << >> += -= *= /= <<= >>=") &&
           type_is_scalar_integer(counter->variable->type) && counter->variable->type->bits > 1 &&
           (!counter->amount || type_is_scalar_integer(counter->amount->type));
}

/* How many of the nodes set each variable, by its slot. */
static const unsigned *count_sets(struct prover *prover, const struct list *setters)
{
    unsigned *sets = arena_new(prover->function->variables.count * sizeof *sets);
    *prover->effort += prover->function->variables.count / 16;
    EACH (struct node, setter, *setters)
        sets[node_sets(setter)->slot]++;
    return sets;
}

struct list find_counters(struct prover *prover, const struct node *loop,
                          const struct list *setters)
{
    struct list counters = {0};
    if (loop->tests_last || !setters->count)
        return counters;
    const unsigned *sets = count_sets(prover, setters);
    EACH (struct node, setter, *setters) {
        struct counter found;
        if (sets[node_sets(setter)->slot] != 1 || setter->form == NODE_DECLARE ||
            !read_counter(&found, setter))
            continue;
        enum loop_part part = loop_part_of(loop, setter);
        if (part != LOOP_STEP && part != LOOP_BODY)
            continue;
        found.start = term_refined(prover->state.facts, variable_get(prover, found.variable).term);
        struct counter *counter = arena_new(sizeof *counter);
        *counter = found;
        list_add(&counters, counter);
    }
    return counters;
}

/* The most that an assignment of `x & n`, or of an unsigned `x % n`, can store; otherwise -1. */
static long long ring_end(const struct prover *prover, const struct node *setter)
{
    const struct node *value = setter->form == NODE_ASSIGN ? as_written(operand(setter, 1)) : NULL;
    if (!value || value->form != NODE_BINARY || !type_is_scalar_integer(value->type))
        return -1;
    const bool is_mask = node_op_is(value, "&");
    if (!operand(value, 1)->constant ||
        !(is_mask || (node_op_is(value, "%") && !value->type->is_signed)))
        return -1;
    struct prover ahead = *prover;
    ahead.skips_guards = ahead.skips_footprints = true;
    const struct range n = term_range(follow(&ahead, operand(value, 1)).term);
    return range_is_point(n) && n.low <= INT64_MAX ? (long long)n.low - !is_mask : -1;
}

struct list find_rings(struct prover *prover, const struct list *setters)
{
    struct list rings = {0};
    const unsigned *sets = setters->count ? count_sets(prover, setters) : NULL;
    EACH (struct node, setter, *setters) {
        const struct variable *variable = node_sets(setter);
        const long long end = ring_end(prover, setter);
        if (sets[variable->slot] != 1 || end < 0 || !type_is_scalar_integer(variable->type))
            continue;
        const uint32_t stored = term_of(TERM_JOIN, term_constant(0), term_constant(end), 0);
        struct counter *ring = arena_new(sizeof *ring);
        *ring = (struct counter){
            .variable = variable,
            .start = term_refined(prover->state.facts, variable_get(prover, variable).term)};
        ring->inside = term_of(TERM_JOIN, ring->start, converted(stored, variable->type), 0);
        list_add(&rings, ring);
    }
    return rings;
}

static bool has_continue(struct prover *prover, const struct node *node)
{
    ++*prover->effort;
    EACH (struct node, inner, node->operands)
        if (inner->form != NODE_LOOP && has_continue(prover, inner))
            return true;
    return node->form == NODE_CONTINUE;
}

bool steps_every_turn(struct prover *prover, const struct node *loop, const struct node *setter)
{
    while (setter->parent->form == NODE_COMMA || setter->parent->form == NODE_PARENS ||
           setter->parent->form == NODE_BLOCK)
        setter = setter->parent;
    return setter->parent == loop &&
           (setter == operand(loop, LOOP_STEP) || !has_continue(prover, operand(loop, LOOP_BODY)));
}
