#include "instrument/checks/peers/peers.h"

/* Programs also drop a value by multiplying or masking it. Returns whether the other operand lets
 * it through, as far as the twin can tell. */
static bool passes_factor(struct fate *fate, const struct node *other)
{
    const struct node *factor = as_written(other);
    if (type_is_vector(factor->type))
        return false;
    if (factor->form != NODE_VARIABLE || factor->constant)
        return factor->constant ? !node_is_null(factor) : is_lvalue(factor);
    fate->factors = arena_format("%s%s != 0 && ", fate->factors, factor->variable->name);
    return variable_is_followed(factor->variable);
}

static struct node *other_operand(const struct node *user, const struct node *value)
{
    return operand(user, operand(user, 0) == value);
}

static bool passes_builtin(struct fate *fate, const struct node *call, const struct node *value)
{
    bool multiplies =
        builtin_has(call, NARROW_FACTORS) || builtin_is(call, "mad") || builtin_is(call, "fma");
    if (multiplies && (operand(call, 0) == value || operand(call, 1) == value))
        return passes_factor(fate, other_operand(call, value));
    return !builtin_has(call, FOREIGN | SELECTS | MIXES | ATOMIC | SAME_IN_SUB_GROUP) &&
           call->builtin->shape == TOUCHES_NOTHING && !builtin_is(call, "mix");
}

static bool passes(struct fate *fate, const struct node *user, const struct node *value);

/* Whether the node's value always goes into what its function returns. */
static bool is_always_returned(const struct node *node)
{
    struct fate fate = {.factors = ""};
    while (node->parent->form != NODE_CONDITIONAL && node->parent->form != NODE_LOGICAL &&
           type_is_number(node->parent->type) && passes(&fate, node->parent, node))
        node = node->parent;
    return node->parent->form == NODE_RETURN && !*fate.factors;
}

/* A helper such as `float add(float a, float b) { return a + b; }` is like an operator. */
static bool passes_helper(const struct node *call, const struct node *value)
{
    const struct node *body = call->function->body;
    if (!body || body->operands.count != 1 || operand(body, 0)->form != NODE_RETURN)
        return false;
    struct list nodes = node_walk(body);
    EACH (struct node, node, nodes) {
        const struct variable *read = node->form == NODE_VARIABLE ? node->variable : NULL;
        if (read && read->parameter >= 0 && !read->assigned &&
            operand(call, (size_t)read->parameter) == value && is_always_returned(node))
            return true;
    }
    return false;
}

/* Whether all of the user's result depends on the value. */
static bool passes(struct fate *fate, const struct node *user, const struct node *value)
{
    switch (user->form) {
    case NODE_PARENS:
    case NODE_IMPLICIT:
    case NODE_CAST:
    case NODE_UNARY:
    case NODE_SWIZZLE:
        return true;
    case NODE_BINARY:
        return node_op_is(user, "* &") ? passes_factor(fate, other_operand(user, value))
                                       : !node_op_is(user, "|");
    case NODE_LOGICAL:
        return value == operand(user, 1) && !type_is_vector(user->type);
    case NODE_COMMA:
    case NODE_SUBSCRIPT:
        return value == operand(user, 1);
    case NODE_CONDITIONAL:
        return value != operand(user, 0) && !type_is_vector(operand(user, 0)->type);
    case NODE_CALL:
        return user->builtin ? passes_builtin(fate, user, value)
                             : user->function && passes_helper(user, value);
    default:
        return false;
    }
}

static bool is_global(const struct node *pointer)
{
    return pointer && pointer->type->element->space == SPACE_GLOBAL;
}

static bool call_uses(const struct node *call, const struct node *value)
{
    if (builtin_touches(call, TOUCHES_PEERS))
        return builtin_has(call, SAME_IN_SUB_GROUP);
    if (value == stored_operand(call))
        EACH (struct node, argument, call->operands)
            if (type_is_pointer(argument->type))
                return is_global(argument);
    return false;
}

static bool decides(const struct node *user, const struct node *value)
{
    if (user->form == NODE_LOOP)
        return value == operand(user, LOOP_TEST);
    return (user->form == NODE_IF || user->form == NODE_SWITCH || user->form == NODE_CONDITIONAL) &&
           value == operand(user, 0) && !type_is_vector(value->type);
}

static struct fate kept_in(struct fate fate, struct variable *variable, bool is_followed)
{
    fate.kind = is_followed && type_is_number(variable->type) ? FATE_KEPT : FATE_LOST;
    fate.variable = variable;
    return fate;
}

struct fate fate_of(struct function *function, struct node *value)
{
    struct fate fate = {.factors = ""};
    while (type_is_number(value->parent->type) && passes(&fate, value->parent, value))
        value = value->parent;
    struct node *user = value->parent, *target = target_of(user);
    struct variable *variable = node_sets(user);
    fate.end = target || user->form == NODE_CALL ? user : value;
    if (user->form == NODE_RETURN)
        return kept_in(fate, &function->result, true);
    /* The value is a target only by way of its index. */
    if (target && value != operand(user, 0) && node_op_is(user, "*= &= |="))
        return fate;
    if (decides(user, value))
        fate.kind = FATE_DECIDES;
    else if (variable)
        return kept_in(fate, variable, variable_is_followed(variable));
    else if (target)
        fate.kind = is_global(path_of(target).pointer) ? FATE_USED : FATE_LOST;
    else if (user->form == NODE_CALL)
        fate.kind = user->function ? FATE_LOST : call_uses(user, value) ? FATE_USED : FATE_DROPPED;
    return fate;
}
