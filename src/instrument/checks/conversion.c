/* Floating-point values that do not fit the integer they are converted to: by a cast, implicitly,
 * by convert_T without _sat, or by an update such as `i *= 0.5f`.
 *
 * The test compares the value's bits with those of the largest magnitude that fits. So it catches
 * NaN, rounds nothing, and means the same under -cl-fast-relaxed-math. */
#include "instrument/analysis/data_free.h"
#include "instrument/analysis/lvalue.h"
#include "instrument/checks/overflow.h"
#include "instrument/checks/shown.h"

#include <math.h>
#include <string.h>

typedef double rounding(double value);

static rounding *rounding_of(const struct node *node)
{
    const char *name = node->form == NODE_CALL ? node->callee : "";
    return strstr(name, "_rte")   ? nearbyint
           : strstr(name, "_rtp") ? ceil
           : strstr(name, "_rtn") ? floor
                                  : trunc;
}

static double real_of(uint64_t bits, bool is_double)
{
    union {
        uint64_t bits;
        double real;
    } wide = {bits};
    union {
        uint32_t bits;
        float real;
    } narrow = {(uint32_t)bits};
    return is_double ? wide.real : narrow.real;
}

/* The bits of the largest magnitude with this sign that the node can convert. Every subnormal
 * passes, since a device may take it for zero. */
static uint64_t largest_magnitude(const struct node *node, bool is_double, double sign)
{
    double end = ldexp(1, node->type->bits - node->type->is_signed);
    double least = node->type->is_signed ? -end : 0;
    uint64_t fits = is_double ? 0xfffffffffffff : 0x7fffff;
    uint64_t fails = is_double ? 0x7ff0000000000000 : 0x7f800000;
    while (fails - fits > 1) {
        uint64_t middle = fits + (fails - fits) / 2;
        double rounded = rounding_of(node)(sign * real_of(middle, is_double));
        *(rounded >= least && rounded < end ? &fits : &fails) = middle;
    }
    return fits;
}

/* The last value is the one that is converted. */
static void describe(struct program *program, struct guard *guard)
{
    const struct node *node = guard->node;
    shown_add_operand(guard->data, program, operand(node, 0))->type = operand(node, 0)->type;
    if (node->form == NODE_UPDATE)
        shown_add(guard->data, "the result", operand(node, 1)->type);
    const char *headline = arena_format("a value does not fit in %s", node->type->name);
    overflow_describe(program, guard, headline, guard->data);
}

static void put_misfit(struct writer *writer, const struct guard *guard)
{
    const struct list *values = guard->data;
    const struct shown *value = values->items[values->count - 1];
    bool is_double = value->type->bits == 64;
    const char *suffix = is_double ? "UL" : "u";
    unsigned long long sign = 1ULL << (is_double ? 63 : 31);
    unsigned long long most = largest_magnitude(guard->node, is_double, 1);
    unsigned long long least = sign | largest_magnitude(guard->node, is_double, -1);
    for (int lane = 0; lane < value->type->lanes; lane++) {
        const char *bits = shown_bits(writer, value, lane);
        fprintf(writer->out, " | (%s)%s > %#llx%s | %s > %#llx%s", is_double ? "long" : "int", bits,
                most, is_double ? "L" : "", bits, least, suffix);
    }
}

static void write_conversion(struct writer *writer, const struct guard *guard)
{
    const struct node *node = guard->node;
    struct shown *value = ((const struct list *)guard->data)->items[0];
    value->text = new_name(writer);
    put(writer, "({ ");
    lift(writer, value->node);
    put(writer, "%s %s = (%N); ", value->type->name, value->text, value->node);
    put_test_call(writer, guard, guard->data, put_misfit);
    if (node->form == NODE_CALL)
        put(writer, "%s(%s); })", node->callee, value->text);
    else if (node->form == NODE_CAST)
        put(writer, "(%s)(%s); })", node->type->name, value->text);
    else
        put(writer, "%s; })", value->text);
}

/* A product on the right stays in the sum's expression, where the compiler may fuse the two. */
static void write_update(struct writer *writer, const struct guard *guard)
{
    const struct list *values = guard->data;
    struct shown *before = values->items[0], *result = values->items[1];
    struct node *left = operand(guard->node, 0), *right = operand(guard->node, 1);
    struct path path = path_of(without_parens(left));
    struct list parts = {0};
    const char sign[] = {*guard->node->op, 0};
    put(writer, "({ ");
    if (node_op_is(guard->node, "+= -="))
        add_terms_of_sum(right, &parts);
    else
        list_add(&parts, right);
    EACH (struct node, part, parts)
        lift(writer, part);
    path_lift(writer, &path);
    before->text = new_name(writer);
    result->text = new_name(writer);
    put(writer, "%s %s = %N; %s %s = %s %s (%N); ", before->type->name, before->text, left,
        result->type->name, result->text, before->text, sign, right);
    put_test_call(writer, guard, values, put_misfit);
    put(writer, "%N = %s; })", left, result->text);
}

static const struct method conversion_method = {.role = ROLE_REPORTS,
                                                .layer = LAYER_OPERATION,
                                                .is_data_free = guard_is_data_free,
                                                .kinds = 1U << KIND_OVERFLOW,
                                                .describe = describe,
                                                .write = write_conversion};
static const struct method update_method = {.role = ROLE_REPORTS,
                                            .layer = LAYER_OPERATION,
                                            .is_data_free = guard_is_data_free,
                                            .kinds = 1U << KIND_OVERFLOW,
                                            .describe = describe,
                                            .write = write_update};

static bool converts(const struct node *node)
{
    if (node->form == NODE_CALL)
        return builtin_has(node, CONVERTS) && node->operands.count == 1;
    return node->form == NODE_CAST || node->form == NODE_IMPLICIT || node->form == NODE_UPDATE;
}

static void find_conversion(struct program *program, struct function *function, struct node *node)
{
    (void)program;
    if (type_has_range(node->type) && node->type->bits > 1 && !node->constant && converts(node) &&
        last_operand(node)->type->category == TYPE_FLOAT)
        guard_add(function, node, node->form == NODE_UPDATE ? &update_method : &conversion_method,
                  arena_new(sizeof(struct list)));
}

const struct check conversion_check = {.kinds = 1U << KIND_OVERFLOW, .find = find_conversion};
