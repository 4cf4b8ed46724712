#include "OpenCL/trace/layout.h"
#include "generated/device.h"
#include "instrument/analysis/origin.h"
#include "instrument/analysis/statements.h"
#include "instrument/checks/trace/names.h"
#include "instrument/checks/trace/plan.h"
#include "instrument/checks/trace/trace.h"
#include "instrument/writer/companions.h"

#include <string.h>

#define CONTEXT "classert_cx, classert_path"

/* The value that is a statement's outcome, or that stands for its end, comes last in its step. */
static int point_of(int value, int sort)
{
    return value << CLASSERT_POINT_SHIFT | sort |
           (trace_table.values.at[value].role <= VALUE_OUTCOME ? CLASSERT_ENDS_STEP : 0);
}

static const char *bits_of(const struct type *type, const char *text)
{
    return arena_format(type->category != TYPE_FLOAT ? "(ulong)(%s)"
                        : type->bits == 64           ? "as_ulong(%s)"
                        : type->bits == 32           ? "as_uint(%s)"
                                                     : "as_ushort(%s)",
                        text);
}

/* `name` is that of a private variable. `object` is only for a pointer, and may be NULL. */
static void put_record(struct writer *writer, int point, const struct type *type, const char *name,
                       const char *object)
{
    if (type_is_pointer(type))
        put(writer, "classert_trace_pointer(" CONTEXT ", %d, %s, %s); ", point,
            object ? object : unknown_object(writer->program, type),
            pass_address(writer, type->element->space, name));
    else if (type_is_vector(type))
        put(writer, "CLASSERT_TRACE_VECTOR(%d, %s, %s) ", point, type->name, name);
    else if (type_is_number(type))
        put(writer, "classert_trace(" CONTEXT ", %d, %s); ", point, bits_of(type, name));
    else
        put(writer,
            "classert_trace_bytes(" CONTEXT ", %d, (const __private void *)&%s, sizeof(%s)); ",
            point, name, name);
}

static void put_variable(struct writer *writer, int point, const struct variable *variable)
{
    put_record(writer, point, variable->type, variable->name,
               has_companion(variable) ? companion_name(variable) : NULL);
}

static void put_end(struct writer *writer, int value)
{
    if (value != NO_VALUE)
        put(writer, "classert_trace(" CONTEXT ", %d, 0); ", point_of(value, CLASSERT_POINT_VALUE));
}

/* The last of the variables ends the step, which saves a call. */
static void put_declared(struct writer *writer, const struct node *declarations)
{
    const struct node *last = NULL;
    EACH (struct node, node, declarations->operands)
        last = plan_of(node)->sets == NO_VALUE ? last : node;
    EACH (struct node, node, declarations->operands)
        if (plan_of(node)->sets != NO_VALUE)
            put_variable(writer,
                         point_of(plan_of(node)->sets, node == last ? CLASSERT_ENDS_STEP : 0),
                         node->variable);
    if (!last)
        put_end(writer, plan_of(declarations)->end);
}

/* No statement can stand in the brackets of a `for`, so the code goes into one more declarator:
 *
 *   for (int i = 0, *unused = ({ trace(i); (int *)0; }); ...
 */
static bool write_declarations(struct writer *writer, struct node *node)
{
    if (node->parent->form != NODE_LOOP) {
        put(writer, "%N ", node);
        put_declared(writer, node);
        return true;
    }
    if (strstr(node_text(writer->program, node), "__auto_type"))
        return false;
    const char *text = written(writer, "%N", node), *name = new_name(writer);
    put(writer, "%s, *%s = ({ ", arena_copy(text, (size_t)(strrchr(text, ';') - text)), name);
    put_declared(writer, node);
    put(writer, "(__typeof__(((void)0, %s)))0; });", name);
    return true;
}

/* A null pointer constant would become an int in a temporary. So its value is recorded by the
 * operation that takes it. */
static bool is_null_pointer(const struct node *node)
{
    return type_is_pointer(node->type) && node_is_null(node);
}

static void put_nulls(struct writer *writer, const struct node *node)
{
    EACH (struct node, inner, node->operands)
        if (is_null_pointer(inner))
            EACH_IN (value, plan_of(inner)->records)
                put(writer, "classert_trace_pointer(" CONTEXT ", %d, classert_null(), 0); ",
                    point_of(*value, CLASSERT_POINT_VALUE));
}

static bool takes_null(const struct node *node)
{
    EACH (struct node, inner, node->operands)
        if (is_null_pointer(inner) && plan_of(inner)->records.count)
            return true;
    return false;
}

static void put_coordinates(struct writer *writer, const struct node *node, const char *name)
{
    const struct type *type = node->type;
    for (int lane = 0; lane < coordinate_count(node); lane++)
        put(writer, "classert_trace_index(" CONTEXT ", %d, %d, %s); ",
            point_of(plan_of(node)->coordinates, CLASSERT_POINT_INDEX), lane,
            bits_of(type, type_is_vector(type) ? arena_format("%s.s%x", name, lane) : name));
}

/* The value of the condition that the node is, or NO_VALUE. */
static int truth_of(const struct node *node)
{
    const struct node_plan *plan = plan_of(node);
    return plan->end != NO_VALUE && trace_table.values.at[plan->end].is_truth ? plan->end
                                                                              : plan->choice;
}

/* Whether the node's value goes nowhere. Other checks then give the node none. */
static bool is_unused(const struct node *node)
{
    return node->type->category == TYPE_VOID || node_is_statement(node) ||
           (plan_of(node)->end != NO_VALUE && is_label(node->parent));
}

/* Evaluates the node. Returns the temporary that has its value, or NULL if none is needed. */
static const char *put_evaluation(struct writer *writer, struct node *node)
{
    const struct node_plan *plan = plan_of(node);
    if (!plan->records.count && is_unused(node)) {
        put(writer, "%N; ", node);
        return NULL;
    }
    const char *name = new_name(writer);
    if (can_pass(node->type))
        put(writer, "%s %s = (%N); ", node->type->name, name, node);
    else
        put(writer, "__auto_type %s = ((void)0, %N); ", name, node);
    return name;
}

static void write_expression(struct writer *writer, struct node *node)
{
    const struct node_plan *plan = plan_of(node);
    const int truth = truth_of(node);
    const bool sets_last = plan->sets != NO_VALUE && plan->end != NO_VALUE && truth == NO_VALUE;
    const char *object =
        plan->records.count && type_is_pointer(node->type) ? companion_for(writer, node) : NULL;
    put(writer, "({ ");
    put_nulls(writer, node);
    const char *name = put_evaluation(writer, node);
    if (plan->sets != NO_VALUE)
        put_variable(
            writer,
            point_of(plan->sets, sets_last && !plan->records.count ? CLASSERT_ENDS_STEP : 0),
            node_sets(node));
    if (plan->coordinates != NO_VALUE)
        put_coordinates(writer, node, name);
    /* The outer users of the value were planned first, and an outcome has to come last. */
    for (size_t i = plan->records.count; i--;)
        put_record(writer, point_of(plan->records.at[i], CLASSERT_POINT_VALUE), node->type, name,
                   object);
    if (truth != NO_VALUE)
        put(writer, "classert_trace(" CONTEXT ", %d, %s != 0); ",
            point_of(truth, CLASSERT_POINT_VALUE), name);
    else if (!sets_last || plan->records.count)
        put_end(writer, plan->end);
    put(writer, name && !is_unused(node) ? "%s; })" : "})", name);
}

/* A jump is recorded before it is made, and a `for` with no condition gets one that is true. */
static bool wrap(struct writer *writer, struct node *node)
{
    const struct node_plan *plan = plan_of(node);
    struct node *test = node->form == NODE_LOOP ? operand(node, LOOP_TEST) : NULL;
    if (test && test->form == NODE_EMPTY && !rewriting_of(writer, test)->alias)
        rewriting_of(writer, test)->alias =
            written(writer, "({ classert_trace(" CONTEXT ", %d, 1); 1; })",
                    point_of(plan_of(test)->end, CLASSERT_POINT_VALUE));
    if (node->form == NODE_EMPTY || is_null_pointer(node) ||
        (plan->end == NO_VALUE && truth_of(node) == NO_VALUE && plan->coordinates == NO_VALUE &&
         !plan->records.count && !takes_null(node) &&
         (plan->sets == NO_VALUE || node->form == NODE_DECLARE)))
        return false;
    if (is_declaration(node))
        return write_declarations(writer, node);
    if (jump_kind(node) || node->form == NODE_ASM) {
        put(writer, "({ ");
        put_nulls(writer, node);
        put_end(writer, plan->end);
        put(writer, "%N; })", node);
    } else {
        write_expression(writer, node);
    }
    return true;
}

/* Where a variable that work-items share is touched, for a trace that stops at a race. */
static void put_place_in_variable(struct writer *writer, const struct access *access,
                                  const char *point)
{
    const struct path *path = &access->path;
    const enum space space = path->variable->type->space;
    if (space != SPACE_LOCAL && space != SPACE_GLOBAL)
        return;
    put(writer, "classert_trace_place(" CONTEXT ", %s, classert_unknown(), 0, %s - %s, %l), ",
        point, pass_address(writer, space, written(writer, "&%R", path->whole)),
        pass_address(writer, space, arena_format("&%s", path->variable->name)), path->bytes);
}

static void put_place(struct writer *writer, const struct guard *guard)
{
    const struct access *access = guard->access;
    const struct touch *touch = access->touches.at;
    const int value = plan_of(access->node)->place;
    if (value == NO_VALUE) {
        put(writer, "1");
        return;
    }
    const char *point = pass_number(writer, point_of(value, CLASSERT_POINT_PLACE));
    EACH (struct node, step, access->path.steps)
        put(writer, "classert_trace_index(" CONTEXT ", %s | CLASSERT_POINT_INDEX, %d, %s), ", point,
            (int)step_at, pass(writer, "long", written(writer, "(long)(%N)", operand(step, 1))));
    if (!touch->pointer)
        put_place_in_variable(writer, access, point);
    else
        put(writer, "classert_trace_place(" CONTEXT ", %s, %s, %s + (ulong)%s * %s, %s, %s), ",
            point, touch_object(writer, touch), touch_address(writer, touch),
            touch_index(writer, touch), touch_size(writer, touch->text.stride),
            touch_size(writer, touch->text.inner), touch_size(writer, touch->text.bytes));
    put(writer, "1");
}

/* This test comes before that of the bounds, so that a trace shows where a bad access went. */
const struct method trace_place_method = {.role = ROLE_REPORTS,
                                          .is_traced = true,
                                          .layer = LAYER_BOUNDS,
                                          .write = access_write,
                                          .put_test = put_place};

/* Records what `a[i] += x` or `s.n++` finds, and what it leaves. */
static void write_update(struct writer *writer, const struct guard *guard)
{
    struct node *node = guard->node, *target = operand(node, 0);
    const struct path path = path_of(target_of(node));
    const int value = plan_of(node)->place;
    const char *before = new_name(writer), *result = new_name(writer);
    put(writer, "({ ");
    lift_right_side(writer, node);
    path_lift(writer, &path);
    put(writer, "__auto_type %s = ((void)0, %N); ", before, target);
    put_record(writer, point_of(value, CLASSERT_POINT_EARLIER), target->type, before, NULL);
    put(writer, "__auto_type %s = ((void)0, ", result);
    put_inner(writer, node, guard);
    put(writer, "); ");
    if (node->form == NODE_STEP)
        put(writer, "%s%s; ", node->op, before);
    put_record(writer, point_of(value, CLASSERT_POINT_VALUE), target->type,
               node->form == NODE_STEP ? before : result, NULL);
    put(writer, "%s; })", result);
}

const struct method trace_update_method = {
    .role = ROLE_REPORTS, .is_traced = true, .layer = LAYER_RESULT, .write = write_update};

static void put_parameters(struct writer *writer, const struct function *function, bool as_kernel)
{
    (void)function;
    put(writer, as_kernel ? ", CLASSERT_TRACE_PARAMETERS" : "");
}

static void put_settings(struct writer *writer)
{
    put(writer, "#define CLASSERT_MAY_DOUBLE %d\n", can_be_doubled(writer->program));
}

/* Gives the body to another kernel, which this one calls in two places: see OpenCL/trace/state.cl.
 * The user's heading stays as a prototype, from which the kernel has its attributes. */
static void put_before_body(struct writer *writer, const struct function *kernel,
                            const char *parameters)
{
    const char *body = node_text(writer->program, kernel->body);
    if (!can_be_doubled(writer->program) || !kernel->needs_context || strstr(body, "__func__") ||
        strstr(body, "FUNCTION__"))
        return;
    const char *heading =
        arena_format("CLASSERT_DOUBLED_KERNEL classert_doubled_%s%s", kernel->name, parameters);
    put(writer, "#ifdef CLASSERT_DOUBLED\n;\n%s;\n__kernel void %s%s\n", heading, kernel->name,
        parameters);
    put(writer, "{ CLASSERT_RUN_EITHER(classert_doubled_%s, ", kernel->name);
    EACH (struct variable, parameter, kernel->parameters)
        put(writer, "%s, ", parameter->name);
    put(writer, ") }\n%s\n#endif\n", heading);
}

static void put_prologue(struct writer *writer)
{
    const struct function *function = writer->function;
    const int *values = entry_values(function);
    put(writer, writer->as_kernel ? "CLASSERT_TRACE_ENTER;\n" : "");
    EACH (struct variable, parameter, function->parameters)
        if (values[parameter_at] != NO_VALUE)
            put_variable(writer, point_of(values[parameter_at], CLASSERT_POINT_VALUE), parameter);
    put_end(writer, values[function->parameters.count]);
    put(writer, "\n");
}

const struct check trace_check = {.kinds = 1U << KIND_TRACE,
                                  .name = "TRACE",
                                  .state = device_trace_state,
                                  .code = device_trace,
                                  .forbids_reruns = true,
                                  .find_access = trace_find_access,
                                  .plan = trace_plan,
                                  .put_settings = put_settings,
                                  .put_parameters = put_parameters,
                                  .put_before_body = put_before_body,
                                  .put_prologue = put_prologue,
                                  .wrap = {[AROUND_VALUE] = wrap}};
