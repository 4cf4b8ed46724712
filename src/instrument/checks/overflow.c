/* Signed overflow in + - *, negation, ++ and --, and operands too wide for mul24 and mad24.
 * a[i] += b becomes
 *
 *   ({ int x = a[i]; int y = b; if (x + y would overflow) record; a[i] = x + y; })
 *
 * The operation itself stays signed, so its result is whatever the device makes of it. */
#include "instrument/checks/overflow.h"

#include "generated/device.h"
#include "instrument/analysis/data_free.h"
#include "instrument/analysis/lanes.h"
#include "instrument/analysis/lvalue.h"
#include "instrument/analysis/prover/terms.h"
#include "instrument/checks/shown.h"

enum { FACTOR_BITS = 24 };

/* The type that the operation is done in. Clang has converted a scalar right side to it. */
static const struct type *operation_type(const struct node *node)
{
    return node->form == NODE_UPDATE && !type_is_vector(node->type) ? operand(node, 1)->type
                                                                    : node->type;
}

static struct shown *shown_at(const struct guard *guard, size_t index)
{
    return ((const struct list *)guard->data)->items[index];
}

void overflow_describe(struct program *program, struct guard *guard, const char *headline,
                       const struct list *values)
{
    struct site *site = site_add(program, guard, KIND_OVERFLOW, node_text(program, guard->node));
    APPEND(site->pieces)->text = headline;
    if (type_is_vector(guard->node->type) && lanes_may_discard(guard->function, guard->node))
        site->note = "both sides of a vector ?:, &&, || or select() are evaluated in every lane";
    shown_describe(site, values);
}

static void describe(struct program *program, struct guard *guard)
{
    const struct node *node = guard->node;
    const struct type *type = operation_type(node);
    EACH (struct node, side, node->operands)
        shown_add_operand(guard->data, program, side)->type = type;
    overflow_describe(program, guard,
                      node->form == NODE_CALL
                          ? arena_format("a factor does not fit in %d bits", FACTOR_BITS)
                          : arena_format("signed overflow in %s", type->name),
                      guard->data);
}

/* Opens the statement expression, and gives each operand a variable of the operation's type. */
static void put_operands(struct writer *writer, const struct guard *guard)
{
    const struct node *node = guard->node;
    put(writer, "({ ");
    if (!target_of(node))
        lift_operands(writer, guard->node);
    if (node->form == NODE_UPDATE)
        lift(writer, operand(node, 1));
    if (target_of(node)) {
        struct path path = path_of(target_of(node));
        path_lift(writer, &path);
    }
    EACH (struct shown, value, *(const struct list *)guard->data) {
        value->text = new_name(writer);
        put(writer, "%s %s = %N; ", value->type->name, value->text, value->node);
    }
}

static const char *lane_of(const struct guard *guard, size_t index, int lane)
{
    const struct shown *value = shown_at(guard, index);
    return type_is_vector(value->type) ? arena_format("%s.s%x", value->text, lane) : value->text;
}

/* Operators. A negation is 0 - x, and a step is x + 1 or x - 1. */

static uint32_t claim_operator(const struct guard *guard)
{
    const struct node *node = guard->node;
    int type = type_code(operation_type(node));
    uint32_t first = term_of(TERM_CONVERT, value_of(operand(node, 0))->term, 0, type);
    uint32_t a = node->form == NODE_UNARY ? term_constant(0) : first;
    uint32_t b = node->form == NODE_UNARY  ? first
                 : node->form == NODE_STEP ? term_constant(1)
                                           : value_of(operand(node, 1))->term;
    /* A constant may be needed as one, so it gets a guard only if it is known to overflow. */
    if (node->constant && !(range_is_point(term_range(a)) && range_is_point(term_range(b))))
        return term_constant(1);
    enum term_op op = *node->op == '+'   ? TERM_ADD
                      : *node->op == '-' ? TERM_SUBTRACT
                                         : TERM_MULTIPLY;
    return term_of(TERM_WITHIN, term_of(op, a, b, 0), 0, type);
}

static void put_operator_lane(struct writer *writer, const struct guard *guard, int lane)
{
    const struct node *node = guard->node;
    const char *first = lane_of(guard, 0, lane), sign[] = {*node->op, 0};
    const char *a = node->form == NODE_UNARY ? "0" : first;
    const char *b = node->form == NODE_UNARY  ? first
                    : node->form == NODE_STEP ? "1"
                                              : lane_of(guard, 1, lane);
    int bits = operation_type(node)->bits;
    /* A narrow lane is promoted once it stands alone, so this operation is exact. */
    if (bits < 32)
        put(writer, " | classert_exceeds(%s %s %s, %d)", a, sign, b, bits);
    else
        put(writer, " | classert_%s_overflows%d(%s, %s)",
            *sign == '+'   ? "sum"
            : *sign == '-' ? "difference"
                           : "product",
            bits, a, b);
}

static void put_operator_test(struct writer *writer, const struct guard *guard)
{
    for (int lane = 0; lane < guard->node->type->lanes; lane++)
        put_operator_lane(writer, guard, lane);
}

static void write_operator(struct writer *writer, const struct guard *guard)
{
    const struct node *node = guard->node;
    put_operands(writer, guard);
    put_test_call(writer, guard, guard->data, put_operator_test);
    const char *x = shown_at(guard, 0)->text, sign[] = {*node->op, 0};
    if (node->form == NODE_UPDATE || node->form == NODE_STEP)
        put(writer, "%N = ", operand(node, 0));
    if (node->form == NODE_UNARY)
        put(writer, "-%s; ", x);
    else if (node->form == NODE_STEP)
        put(writer, "%s %s (%s)(1); ", x, sign, node->type->name);
    else
        put(writer, "%s %s %s; ", x, sign, shown_at(guard, 1)->text);
    if (node->form == NODE_STEP && node->postfix)
        put(writer, "%s; ", x);
    put(writer, "})");
}

static const struct method operator_method = {.role = ROLE_REPORTS,
                                              .layer = LAYER_OPERATION,
                                              .is_data_free = guard_is_data_free,
                                              .kinds = 1U << KIND_OVERFLOW,
                                              .claim = claim_operator,
                                              .describe = describe,
                                              .write = write_operator};

static bool can_overflow(const struct node *node)
{
    bool is_arithmetic =
        node->form == NODE_UNARY ? node_op_is(node, "-") : node_op_is(node, "+ - * += -= *= ++ --");
    if (!is_arithmetic || !type_has_range(node->type) || !type_has_range(operation_type(node)) ||
        !type_has_range(operand(node, 0)->type))
        return false;
    /* A narrow scalar is stepped as an int, and converted back. */
    const struct type *type = operation_type(node);
    return type->is_signed && (type->bits >= 32 || type_is_vector(type));
}

/* mul24 and mad24. Only the factors are tested: both functions are defined to wrap. */

static uint32_t claim_factors(const struct guard *guard)
{
    const struct node *call = guard->node;
    int type = call->type->is_signed ? -FACTOR_BITS : FACTOR_BITS;
    return term_both(term_of(TERM_WITHIN, value_of(operand(call, 0))->term, 0, type),
                     term_of(TERM_WITHIN, value_of(operand(call, 1))->term, 0, type));
}

static void put_factors_test(struct writer *writer, const struct guard *guard)
{
    for (int lane = 0; lane < guard->node->type->lanes; lane++)
        for (size_t i = 0; i < 2; i++)
            put(writer,
                guard->node->type->is_signed ? " | classert_exceeds(%s, %d)" : " | %s >> %d",
                lane_of(guard, i, lane), FACTOR_BITS);
}

static void write_factors(struct writer *writer, const struct guard *guard)
{
    put_operands(writer, guard);
    put_test_call(writer, guard, guard->data, put_factors_test);
    put(writer, "%s(", guard->node->callee);
    for (size_t i = 0; i < guard->node->operands.count; i++)
        put(writer, i ? ", %s" : "%s", shown_at(guard, i)->text);
    put(writer, "); })");
}

static const struct method factors_method = {.role = ROLE_REPORTS,
                                             .layer = LAYER_OPERATION,
                                             .is_data_free = guard_is_data_free,
                                             .kinds = 1U << KIND_OVERFLOW,
                                             .claim = claim_factors,
                                             .describe = describe,
                                             .write = write_factors};

static bool has_narrow_factors(const struct node *node)
{
    return builtin_has(node, NARROW_FACTORS) && type_has_range(node->type) &&
           node->operands.count >= 2;
}

static void find_overflow(struct program *program, struct function *function, struct node *node)
{
    (void)program;
    if (can_overflow(node) || has_narrow_factors(node))
        guard_add(function, node, node->form == NODE_CALL ? &factors_method : &operator_method,
                  arena_new(sizeof(struct list)));
}

const struct check overflow_check = {
    .kinds = 1U << KIND_OVERFLOW, .find = find_overflow, .code = device_overflow};
