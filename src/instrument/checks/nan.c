/* Operations that make NaN or infinity out of finite operands. A product that may be fused into a
 * sum is judged with that sum, as one operation, so that the result keeps its bits. */
#include "instrument/analysis/lvalue.h"
#include "instrument/checks/shown.h"

#include <string.h>

struct operation {
    struct list operands;
    struct list values; /* the floating-point operands, and last the result */
};

static bool is_real(const struct type *type)
{
    return type->category == TYPE_FLOAT;
}

static void describe(struct program *program, struct guard *guard)
{
    struct operation *operation = guard->data;
    EACH (struct node, inner, operation->operands)
        if (type_is_number(inner->type) && !node_is_discarded(inner))
            shown_add_operand(&operation->values, program, inner);
    shown_add(&operation->values, "the result", guard->node->type);
    shown_describe(site_add(program, guard, KIND_NAN, node_text(program, guard->node)),
                   &operation->values);
}

/* Tests for NaN or infinity by the bits, which options such as -cl-finite-math-only cannot reason
 * away. */
static const char *is_special(struct writer *writer, const struct shown *value, int lane)
{
    const char *exponent = value->type->bits == 64 ? "0x7ff0000000000000UL" : "0x7f800000u";
    return written(writer, "!(~%s & %s)", shown_bits(writer, value, lane), exponent);
}

static void put_lane_test(struct writer *writer, const struct guard *guard, int lane)
{
    const struct list *values = &((const struct operation *)guard->data)->values;
    const struct shown *result = values->items[values->count - 1];
    bool mixes = builtin_has(guard->node, MIXES);
    put(writer, " || (%s", is_special(writer, result, lane));
    EACH (struct shown, value, *values)
        for (int i = 0; value != result && is_real(value->type) && i < value->type->lanes; i++)
            if (mixes || i == lane || value->type->lanes != result->type->lanes)
                put(writer, " && !%s", is_special(writer, value, i));
    put(writer, ")");
}

static void put_test(struct writer *writer, const struct guard *guard)
{
    const struct list *values = &((const struct operation *)guard->data)->values;
    for (int lane = 0; lane < ((const struct shown *)values->items[values->count - 1])->type->lanes;
         lane++)
        put_lane_test(writer, guard, lane);
}

static void write_operation(struct writer *writer, const struct guard *guard)
{
    const struct operation *operation = guard->data;
    const struct list *values = &operation->values;
    struct node *node = guard->node;
    struct node *target = node->form == NODE_UPDATE ? operand(node, 0) : NULL;
    struct shown *result = values->items[values->count - 1];
    put(writer, "({ ");
    EACH (struct node, inner, operation->operands)
        if (inner != target)
            lift(writer, inner);
    if (target) {
        struct path path = path_of(without_parens(target));
        struct shown *before = values->items[0];
        path_lift(writer, &path);
        before->text = new_name(writer);
        put(writer, "__auto_type %s = ((void)0, %N); ", before->text, target);
    }
    result->text = new_name(writer);
    put(writer, "__auto_type %s = ((void)0, ", result->text);
    put_inner(writer, node, guard);
    put(writer, "); ");
    put_test_call(writer, guard, values, put_test);
    put(writer, "%s; })", result->text);
}

static const struct method method = {
    .role = ROLE_REPORTS, .layer = LAYER_RESULT, .describe = describe, .write = write_operation};

/* vstore_half(x, i, p) rounds x, and may make infinity of it. A copy is rounded in the same way. */
static bool stores_half(const struct node *node)
{
    return builtin_touches(node, TOUCHES_VECTOR) && stored_operand(node) &&
           strstr(node->callee, "_half");
}

static void describe_half(struct program *program, struct guard *guard)
{
    struct list *values = &((struct operation *)guard->data)->values;
    struct type *rounded = arena_new(sizeof *rounded);
    *rounded = *shown_add_operand(values, program, stored_operand(guard->node))->type;
    rounded->lanes = stored_operand(guard->node)->type->lanes;
    rounded->category = TYPE_FLOAT;
    rounded->bits = 32;
    rounded->name = rounded->lanes > 1 ? arena_format("float%d", rounded->lanes) : "float";
    shown_add(values, "the result", rounded);
    shown_describe(site_add(program, guard, KIND_NAN, node_text(program, guard->node)), values);
}

static void write_half(struct writer *writer, const struct guard *guard)
{
    const struct list *values = &((const struct operation *)guard->data)->values;
    struct shown *result = values->items[1];
    struct node *call = guard->node;
    const char *halves = new_name(writer);
    put(writer, "({ ");
    lift_operands(writer, call);
    result->text = new_name(writer);
    put(writer, "ushort16 %s; %s(%N, 0, (__private half *)&%s); ", halves, call->callee,
        stored_operand(call), halves);
    put(writer, "%s %s = vload_half%s(0, (__private half *)&%s); ", result->type->name,
        result->text, result->type->name + strlen("float"), halves);
    put_test_call(writer, guard, values, put_test);
    put_inner(writer, call, guard);
    put(writer, "; })");
}

static const struct method half_method = {
    .role = ROLE_REPORTS, .layer = LAYER_RESULT, .describe = describe_half, .write = write_half};

static const struct operation *operation_of(const struct node *node)
{
    EACH (struct guard, guard, node->guards)
        if (guard->method == &method)
            return guard->data;
    return NULL;
}

/* Whether a sum above has taken this product's factors as its own operands. */
static bool is_fused(const struct node *product)
{
    const struct node *sum = product->parent;
    while (sum && !operation_of(sum) && sum->form < NODE_BLOCK)
        sum = sum->parent;
    if (!sum || !operation_of(sum))
        return false;
    EACH (struct node, inner, operation_of(sum)->operands)
        if (inner->parent == product)
            return true;
    return false;
}

static bool can_make_nan(const struct node *node)
{
    if (node->form == NODE_BINARY || node->form == NODE_UPDATE)
        return !is_fused(node);
    if (node->form == NODE_CAST || node->form == NODE_IMPLICIT)
        return is_real(operand(node, 0)->type) && operand(node, 0)->type->bits > node->type->bits;
    if (!node->builtin || builtin_has(node, MOVES))
        return false;
    EACH (struct node, argument, node->operands)
        if (is_real(argument->type))
            return true;
    return false;
}

static void find_nan(struct program *program, struct function *function, struct node *node)
{
    (void)program;
    bool to_half = stores_half(node);
    if (!to_half && (!is_real(node->type) || node->constant || !can_make_nan(node)))
        return;
    struct operation *operation = arena_new(sizeof *operation);
    EACH (struct node, inner, node->operands)
        if (node_op_is(node, "+ - += -="))
            add_terms_of_sum(inner, &operation->operands);
        else
            list_add(&operation->operands, inner);
    guard_add(function, node, to_half ? &half_method : &method, operation);
}

const struct check nan_check = {.kinds = 1U << KIND_NAN, .find = find_nan};
