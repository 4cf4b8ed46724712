/* A twin that rounds otherwise, for --compare. It finds no fault. Each floating-point result goes
 * through OpenCL/rounding/rounding.cl:
 *
 *   a * b      ({ float x = a, y = b; move(x, y, x * y); })
 *   exp(a)     ({ float r = exp(a); move(0, 0, r); })
 */
#include "OpenCL/rounding/layout.h"
#include "generated/device.h"
#include "instrument/writer/outline.h"

#include <fnmatch.h>

static bool rounds_doubles;

/* The first row that matches counts. A function that no row matches is exact. */
static const struct {
    const char *pattern;
    int result, first_argument; /* what makes each, or -1 if it is left alone */
} functions[] = {
    {"@(native|half)_@(sin|cos|log*)", CLASSERT_ROUGH_FUNCTION | CLASSERT_ROUGH_NEAR_ZERO, -1},
    {"@(native|half|fast)_*", CLASSERT_ROUGH_FUNCTION, -1},
    {"@(sin|cos|sincos|sinpi|cospi|log|log2|log10|lgamma*)",
     CLASSERT_FUNCTION | CLASSERT_ROUGH_NEAR_ZERO, -1},
    {"@(mad|mix|dot|cross|smoothstep)", CLASSERT_FUNCTION, CLASSERT_ARGUMENT},
    {"*_group_*_@(add|mul)", -1, CLASSERT_ARGUMENT},
    {"read_imagef", CLASSERT_ARGUMENT, -1},
    {"@(?(a)@(sin|cos|tan)*|cbrt|?(r)sqrt|erf*|exp*|fma|hypot|log1p|pow*|rootn|tgamma)",
     CLASSERT_FUNCTION, -1},
    {"@(degrees|radians|distance|length|normalize)", CLASSERT_FUNCTION, -1},
};

static bool is_real(const struct type *type)
{
    return type->category == TYPE_FLOAT;
}

/* Clang has converted a scalar on the right of an update to the type that it is done in. */
static const struct type *operation_type(const struct node *node)
{
    return node->form == NODE_UPDATE && !type_is_vector(node->type) ? operand(node, 1)->type
                                                                    : node->type;
}

/* `x` and `y` are NULL for a result whose operands do not matter. */
static void put_move(struct writer *writer, const struct type *type, int maker, const char *x,
                     const char *y, const char *result)
{
    struct outline outline;
    outline_begin(writer, &outline, type->name);
    const char *number = pass_number(writer, type->bits == 16 ? CLASSERT_HALF : maker),
               *r = pass_apart(writer, type->name, result);
    x = x ? pass_apart(writer, type->name, x) : r;
    y = y ? pass_apart(writer, type->name, y) : r;
    for (int lane = 0; lane < type->lanes; lane++) {
        const char *at = type_is_vector(type) ? arena_format(".s%x", lane) : "";
        put(writer, "%s%s = classert_round_%s(classert_cx->noise, %s, %s%s, %s%s, %s%s); ", r, at,
            type->bits == 64 ? "double" : "float", number, x, at, y, at, r, at);
    }
    put(writer, "return %s; ", r);
    outline_end(writer);
}

static void write_operator(struct writer *writer, const struct guard *guard)
{
    struct node *node = guard->node, *left = operand(node, 0), *right = operand(node, 1);
    const struct type *type = operation_type(node);
    const char *x = new_name(writer), *y = new_name(writer), sign[] = {*node->op, 0};
    put(writer, "({ ");
    if (node->form == NODE_UPDATE) {
        const struct path path = path_of(without_parens(left));
        lift(writer, right);
        path_lift(writer, &path);
    } else {
        lift_operands(writer, node);
    }
    put(writer, "%s %s = (%N); %s %s = (%N); ", type->name, x, left, type->name, y, right);
    if (node->form == NODE_UPDATE)
        put(writer, "%N = ", left);
    put_move(writer, type,
             *sign == '*'   ? CLASSERT_PRODUCT
             : *sign == '/' ? CLASSERT_QUOTIENT
                            : CLASSERT_SUM,
             x, *sign == '-' ? arena_format("-%s", y) : y, arena_format("%s %s %s", x, sign, y));
    put(writer, "; })");
}

static void write_result(struct writer *writer, const struct guard *guard)
{
    const char *result = new_name(writer);
    put(writer, "({ %s %s = (", guard->node->type->name, result);
    put_inner(writer, guard->node, guard);
    put(writer, "); ");
    put_move(writer, guard->node->type, *(const int *)guard->data, NULL, NULL, result);
    put(writer, "; })");
}

static const struct method operator_method = {
    .role = ROLE_REPORTS, .layer = LAYER_OPERATION, .write = write_operator};
static const struct method result_method = {
    .role = ROLE_REPORTS, .layer = LAYER_RESULT, .write = write_result};

static void move_result(struct function *function, struct node *node, int maker)
{
    if (maker < 0 || node->constant || !is_real(node->type))
        return;
    *(int *)guard_add(function, node, &result_method, arena_new(sizeof maker))->data = maker;
    rounds_doubles |= node->type->bits == 64;
}

static void find_function(struct function *function, struct node *call)
{
    if (builtin_touches(call, TOUCHES_IMAGE) && call->operands.count > 2 &&
        operand(call, 2)->type->category == TYPE_FLOAT) {
        move_result(function, call, CLASSERT_SAMPLE | CLASSERT_ROUGH_NEAR_ZERO);
        return;
    }
    for (size_t i = 0; i < sizeof functions / sizeof *functions; i++)
        if (!fnmatch(functions[i].pattern, call->callee, FNM_EXTMATCH)) {
            move_result(function, call, functions[i].result);
            move_result(function, operand(call, 0), functions[i].first_argument);
            return;
        }
}

static void find_rounding(struct program *program, struct function *function, struct node *node)
{
    (void)program;
    if (node->constant || !is_real(node->type) || !node->operands.count)
        return;
    const struct type *from = operand(node, 0)->type;
    if ((node->form == NODE_BINARY || node->form == NODE_UPDATE) &&
        node_op_is(node, "+ - * / += -= *= /=") && is_real(operation_type(node))) {
        guard_add(function, node, &operator_method, NULL);
        rounds_doubles |= operation_type(node)->bits == 64;
    } else if (node->form == NODE_CAST || node->form == NODE_IMPLICIT ||
               builtin_has(node, CONVERTS)) {
        if (type_is_number(from) && from->bits >= node->type->bits + is_real(from))
            move_result(function, node, is_real(from) ? CLASSERT_FUNCTION : CLASSERT_FROM_INTEGER);
    } else if (node->builtin) {
        find_function(function, node);
    }
}

static bool plan(struct program *program)
{
    EACH (struct function, function, program->reached)
        if (function->entry) {
            struct check_entry *entry = check_entry_add(function, KIND_ROUNDING);
            entry->arguments = 1;
            entry->argument_bytes = sizeof(uint64_t);
        }
    return true;
}

static void put_settings(struct writer *writer)
{
    put(writer, "#define CLASSERT_ROUNDS_DOUBLES %d\n", rounds_doubles);
}

static void put_parameters(struct writer *writer, const struct function *function, bool as_kernel)
{
    (void)function;
    put(writer, as_kernel ? ", CLASSERT_ROUNDING_PARAMETERS" : "");
}

static void put_prologue(struct writer *writer)
{
    put(writer, writer->as_kernel ? "CLASSERT_ROUNDING_ENTER;\n" : "");
}

const struct check rounding_check = {.kinds = 1U << KIND_ROUNDING,
                                     .name = "ROUNDING",
                                     .state = device_rounding_state,
                                     .code = device_rounding,
                                     .forbids_reruns = true,
                                     .find = find_rounding,
                                     .plan = plan,
                                     .put_settings = put_settings,
                                     .put_parameters = put_parameters,
                                     .put_prologue = put_prologue};
