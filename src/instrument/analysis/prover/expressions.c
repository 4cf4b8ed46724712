#include "instrument/analysis/lvalue.h"
#include "instrument/analysis/prover/arithmetic.h"
#include "instrument/analysis/prover/follow.h"
#include "instrument/analysis/prover/footprints.h"
#include "instrument/analysis/prover/parts.h"
#include "instrument/model/guard.h"

#include <string.h>

static struct value whole_object(const struct type *type)
{
    /* The prover uses an address only for its alignment. */
    uint32_t address = term_of(TERM_MULTIPLY, term_any(NULL), term_constant(type->alignment), 0);
    return (struct value){.size = term_constant(type->size),
                          .address = address,
                          .given = term_constant(type->size > 0)};
}

static long long stride_of(const struct type *pointer)
{
    return pointer->element->category == TYPE_VOID ? 1 : pointer->element->size;
}

/* Finds an lvalue's object and its offset there. This must agree with writer/companions.c, which
 * does the same on the device. */
static struct value locate(struct prover *prover, struct node *lvalue)
{
    struct node *node = without_parens(lvalue);
    if (!is_lvalue(node) || node->form == NODE_VARIABLE) {
        if (!is_lvalue(node))
            follow(prover, node);
        return *place_of(node) = whole_object(node->type);
    }
    struct node *base = operand(node, 0);
    struct value place = type_is_pointer(base->type) ? follow(prover, base) : locate(prover, base);
    if (node->form == NODE_MEMBER && node->member_offset < 0) {
        place.given = term_any(NULL);
    } else if (node->form == NODE_MEMBER) {
        place = value_moved(place, term_constant(node->member_offset), 1);
    } else if (node->form == NODE_SUBSCRIPT) {
        uint32_t index = follow(prover, operand(node, 1)).term;
        if (type_is_vector(base->type))
            place.given = term_both(
                place.given, term_fits(index, term_constant(1), term_constant(base->type->lanes)));
        else
            place = value_moved(place, index, stride_of(base->type));
    }
    return *place_of(node) = place;
}

static struct value follow_lvalue(struct prover *prover, struct node *node)
{
    if (node->form == NODE_VARIABLE && node->type->category != TYPE_ARRAY)
        return variable_get(prover, node->variable);
    struct value place = locate(prover, node);
    if (prover->is_exact && type_is_scalar_integer(node->type))
        return (struct value){.term = part_of(prover, node, 0, node->type)};
    if (node->type->category != TYPE_ARRAY)
        return value_unknown(node->type);
    if (array_is_bounded(node)) {
        uint32_t size = term_constant(node->type->size);
        place.given = term_both(place.given, term_fits(place.term, size, place.size));
        place.base = place_offset(place);
        place.term = 0;
        place.size = size;
    }
    return place;
}

/* A vector's term is for every lane, and is known only when it was made from a scalar. */
static struct value follow_conversion(struct prover *prover, struct node *node)
{
    const struct type *from = operand(node, 0)->type;
    struct value value = follow(prover, operand(node, 0));
    if (prover->is_exact && node->type->bits == 1 && type_is_scalar_integer(from))
        return (struct value){.term = truth_of_term(prover, value.term)};
    if (type_has_range(node->type) && type_is_scalar_integer(from) &&
        (from->bits > 1 || !type_is_vector(node->type)))
        return (struct value){.term = converted(value.term, node->type)};
    if (node->type->category == TYPE_IMAGE ||
        (type_is_pointer(node->type) && (type_is_pointer(from) || from->category == TYPE_ARRAY)))
        return value;
    return value_unknown(node->type);
}

static struct value moved(struct value pointer, const struct type *type, char sign, uint32_t by)
{
    return value_moved(pointer, by, sign == '-' ? -stride_of(type) : stride_of(type));
}

static struct value follow_binary(struct prover *prover, struct node *node)
{
    struct node *left = operand(node, 0), *right = operand(node, 1);
    struct value a = follow(prover, left), b = follow(prover, right);
    if (type_is_pointer(node->type))
        return type_is_pointer(left->type) ? moved(a, node->type, *node->op, b.term)
                                           : moved(b, node->type, *node->op, a.term);
    if (!type_is_scalar_integer(node->type))
        return value_unknown(node->type);
    if (node_op_is(node, "< <= > >= == !="))
        return (struct value){.term = prover->is_exact ? truth_of_comparison(prover, node)
                                                       : term_any(NULL)};
    if (!type_is_scalar_integer(left->type) || !*node->op)
        return value_unknown(node->type);
    return (struct value){.term = arithmetic(node->op, a.term, b.term, type_code(node->type))};
}

static struct value follow_unary(struct prover *prover, struct node *node)
{
    uint32_t term = follow(prover, operand(node, 0)).term;
    int type = type_code(node->type);
    if (!type_is_scalar_integer(node->type))
        return value_unknown(node->type);
    if (*node->op == '~')
        term = converted(term_of(TERM_SUBTRACT, term_constant(-1), term, 0), node->type);
    else if (*node->op == '!' && prover->is_exact && type_is_scalar_integer(operand(node, 0)->type))
        term = term_of(TERM_SUBTRACT, term_constant(1), truth_of_term(prover, term), 0);
    else if (*node->op != '+')
        term = *node->op == '-' ? arithmetic("-", 0, term, type) : term_any(NULL);
    return (struct value){.term = term};
}

static struct value follow_assignment(struct prover *prover, struct node *node)
{
    struct node *target = operand(node, 0),
                *right = node->form == NODE_STEP ? NULL : operand(node, 1);
    struct value value = right ? follow(prover, right) : (struct value){.term = term_constant(1)};
    const struct variable *variable = node_sets(node);
    if (!variable)
        locate(prover, target);
    struct value before = *value_of(target) =
        variable ? variable_get(prover, variable) : value_unknown(target->type);
    if (node->form != NODE_ASSIGN) {
        if (type_is_pointer(target->type))
            value = moved(before, target->type, *node->op, value.term);
        else if (type_is_scalar_integer(target->type) &&
                 (!right || type_is_scalar_integer(right->type)))
            value = (struct value){.term = updated(node->op, before.term, target->type, value.term,
                                                   right ? right->type : NULL)};
        else
            value = value_unknown(target->type);
    }
    variable_set(prover, variable, value);
    return node->postfix ? before : value;
}

static struct value follow_logical(struct prover *prover, struct node *node)
{
    struct state no = follow_test(prover, node);
    uint32_t truth = prover->is_exact ? truth_of_states(&prover->state, &no) : term_any(NULL);
    state_join(prover, no);
    return (struct value){.term = truth};
}

static struct value follow_choice(struct prover *prover, struct node *node)
{
    struct state otherwise = follow_test(prover, operand(node, 0));
    struct value first = follow(prover, operand(node, 1));
    struct state after_first = state_fork(&prover->state);
    prover->state = otherwise;
    struct value second = follow(prover, operand(node, 2));
    struct value either = type_is_scalar_integer(node->type) || type_is_pointer(node->type)
                              ? value_either(value_exported(&after_first, first),
                                             value_exported(&prover->state, second))
                              : value_unknown(node->type);
    state_join(prover, after_first);
    return either;
}

/* The value is the claim that the assertion holds: that its failure is never reached. */
static struct value follow_assertion(struct prover *prover, struct node *node,
                                     struct node *condition)
{
    struct state failed = follow_test(prover, condition), held = state_fork(&prover->state);
    prover->state = failed;
    bool after = false;
    EACH (struct node, argument, node->operands) {
        if (after)
            follow(prover, argument);
        after |= argument == condition;
    }
    state_join(prover, held);
    return (struct value){.term = term_of(TERM_REACHED, failed.live, term_any(NULL), 0)};
}

static struct value follow_call(struct prover *prover, struct node *node)
{
    EACH (struct guard, guard, node->guards)
        if (guard->condition)
            return follow_assertion(prover, node, guard->condition);
    struct value *arguments = arena_new(node->operands.count * sizeof *arguments);
    for (size_t i = 0; i < node->operands.count; i++)
        arguments[i] = follow(prover, operand(node, i));
    if (!node->function)
        return builtin_value(node, prover->is_exact);
    bool only_looks = prover->skips_guards && prover->skips_footprints;
    bool wanted =
        type_is_scalar_integer(node->type) || type_is_pointer(node->type) ||
        (!prover->skips_calls && !only_looks && prover->has_unproved[node->function->number]);
    return wanted && !prover->skips_calls ? follow_function(prover, node->function, arguments, node)
                                          : value_unknown(node->type);
}

/* Nothing is assumed of an unfamiliar form: each operand may run or not, before
 * or after another. */
static struct value follow_other(struct prover *prover, struct node *node)
{
    struct list setters = find_setters(prover, node);
    forget(prover, &setters);
    if (node->form != NODE_LIST)
        doubt_arrival(prover);
    struct state before = state_fork(&prover->state);
    EACH (struct node, inner, node->operands) {
        follow(prover, inner);
        prover->state = before;
    }
    forget(prover, &setters);
    return value_unknown(node->type);
}

static struct value follow_form(struct prover *prover, struct node *node)
{
    if (node->has_integer && type_is_scalar_integer(node->type) && !node->operands.count)
        return (struct value){.term = converted(term_constant(node->integer), node->type)};
    if (node->type->category == TYPE_SAMPLER && node->form != NODE_DECLARE)
        return node->sampler.parameter ? variable_get(prover, node->sampler.parameter)
                                       : (struct value){.term = term_constant(node->sampler.mode)};
    if (is_lvalue(node))
        return follow_lvalue(prover, node);
    switch (node->form) {
    case NODE_STRING:
        return whole_object(node->type);
    case NODE_PARENS:
        return follow(prover, operand(node, 0));
    case NODE_IMPLICIT:
    case NODE_CAST:
        return follow_conversion(prover, node);
    case NODE_UNARY:
        return follow_unary(prover, node);
    case NODE_ADDRESS:
        return locate(prover, operand(node, 0));
    case NODE_BINARY:
        return follow_binary(prover, node);
    case NODE_COMMA:
        follow(prover, operand(node, 0));
        return follow(prover, operand(node, 1));
    case NODE_STEP:
    case NODE_ASSIGN:
    case NODE_UPDATE:
        return follow_assignment(prover, node);
    case NODE_LOGICAL:
        if (type_is_vector(node->type))
            break;
        return follow_logical(prover, node);
    case NODE_CONDITIONAL:
        if (type_is_vector(operand(node, 0)->type))
            break;
        return follow_choice(prover, node);
    case NODE_CALL:
        return follow_call(prover, node);
    default:
        if (node->form < NODE_BLOCK || node->form == NODE_ASM)
            break;
        follow_statement(prover, node);
        return node->form == NODE_LOOP ? *value_of(node) : value_unknown(node->type);
    }
    return follow_other(prover, node);
}

struct value follow(struct prover *prover, struct node *node)
{
    ++*prover->effort;
    if (out_of_effort(prover))
        return *value_of(node) = (struct value){0};
    const struct state before = prover->state;
    const struct jumps jumps = prover->jumps;
    *value_of(node) = follow_form(prover, node);
    /* With no jump out of the node, its end is reached just when its start is. */
    if (prover->is_exact && !memcmp(&jumps, &prover->jumps, sizeof jumps)) {
        prover->state.live = before.live;
        prover->state.sure = before.sure;
    }
    if (out_of_effort(prover))
        return *value_of(node) = (struct value){0};
    /* A loop or a jump is judged as it is entered, since it may never be left. */
    struct state after = prover->state;
    if (node->form >= NODE_BLOCK)
        prover->state = before;
    judge_guards(prover, node);
    footprints_see(prover, node);
    prover->state = after;
    return *value_of(node);
}
