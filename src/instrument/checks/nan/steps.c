#include "instrument/checks/nan/steps.h"

#include "OpenCL/nan/layout.h"
#include "instrument/checks/shown.h"
#include "instrument/writer/outline.h"

#include <fnmatch.h>
#include <string.h>

static struct shown *result_of(const struct step *step)
{
    return step->values.items[step->values.count - 1];
}

static void describe_use(struct program *program, const struct step *step, struct use *use)
{
    if (!use || use->site)
        return;
    site_add_at(program, step->function, use->node, KIND_NONE, use->message);
    use->site = (int)program->table->sites.count;
}

/* The type in which a copy of what vstore_half stores is read back. */
static const struct type *rounded_type(const struct node *call)
{
    struct type *rounded = arena_new(sizeof *rounded);
    *rounded = *stored_operand(call)->type;
    rounded->bits = 32;
    rounded->name = rounded->lanes > 1 ? arena_format("float%d", rounded->lanes) : "float";
    return rounded;
}

static void describe(struct program *program, struct guard *guard)
{
    struct step *step = guard->data;
    describe_use(program, step, step->goal.use);
    describe_use(program, step, step->absorbs);
    if (!step->operands.count)
        return;
    EACH (struct node, inner, step->operands) {
        if (!(step->form == STEP_HALVES ? is_real(inner->type) : type_is_number(inner->type)) ||
            node_is_discarded(inner))
            continue;
        struct shown *value = shown_add_operand(&step->values, program, inner);
        if (step->form == STEP_CHOOSES)
            value->type = inner->type;
    }
    shown_add(&step->values, "the result",
              step->form == STEP_HALVES ? rounded_type(step->node) : step->node->type);
    if (step->form != STEP_CHOOSES)
        shown_describe(site_add(program, guard, KIND_NAN, node_text(program, step->node)),
                       &step->values);
}

/* A scalar stands for every lane. */
static const char *lane_bits(struct writer *writer, const struct shown *value, int lane)
{
    return shown_lane(writer, value, lane % value->type->lanes);
}

/* Whether a lane is NaN or infinite. */
static const char *is_special(struct writer *writer, const struct shown *value, int lane)
{
    return arena_format("CLASSERT_IS_SPECIAL%d(%s)", value->type->bits == 64 ? 64 : 32,
                        lane_bits(writer, value, lane));
}

static const char *any_is_special(struct writer *writer, const struct shown *value)
{
    const char *test = is_special(writer, value, 0);
    for (int lane = 1; lane < value->type->lanes; lane++)
        test = arena_format("%s | %s", test, is_special(writer, value, lane));
    return test;
}

/* Whether the result has a lane that is not finite, although all that it is made from are. */
static void put_is_made(struct writer *writer, const struct step *step)
{
    const struct shown *result = result_of(step);
    for (int lane = 0; lane < result->type->lanes; lane++) {
        put(writer, lane ? " | (%s" : "(%s", is_special(writer, result, lane));
        EACH (struct shown, value, step->values) {
            bool mixes =
                builtin_has(step->node, MIXES) || value->type->lanes != result->type->lanes;
            if (value != result && is_real(value->type))
                put(writer, " & !(%s)",
                    mixes ? any_is_special(writer, value) : is_special(writer, value, lane));
        }
        put(writer, ")");
    }
}

/* Whether a lane of the result, which is not finite, is NaN just if the operand's is. A least or a
 * greatest value also keeps the sign of an infinity. */
static const char *is_alike(struct writer *writer, const struct step *step, size_t at, int lane)
{
    const struct shown *result = result_of(step);
    const int quiet = result->type->bits == 64 ? 51 : 22, sign = quiet == 51 ? 63 : 31;
    const char *bits = lane_bits(writer, result, lane);
    const char *differ =
        arena_format("(%s ^ %s)", lane_bits(writer, step->values.items[at], lane), bits);
    if (fnmatch("@(*min*|*max*|clamp)", step->node->callee, FNM_EXTMATCH))
        return arena_format("!(%s >> %d & 1)", differ, quiet);
    return arena_format("!((%s >> %d | (%s >> %d & ~%s >> %d)) & 1)", differ, quiet, differ, sign,
                        bits, quiet);
}

/* Whether a choice has taken this lane from this operand. */
static const char *is_chosen(struct writer *writer, const struct step *step, size_t at, int lane)
{
    bool is_select = builtin_is(step->node, "select");
    if (!is_select && step->node->form != NODE_CONDITIONAL)
        return is_alike(writer, step, at, lane);
    const struct shown *mask = step->values.items[is_select ? 2 : 0];
    const char *word = shown_lane(writer, mask, lane);
    /* A vector chooses by the top bit of each lane. */
    return arena_format("%s(%s >> %d)", at == 1 ? "!!" : "!", word,
                        type_is_vector(mask->type) ? mask->type->bits - 1 : 0);
}

/* Whether an operand has a part in the result's not being finite. */
static const char *is_source(struct writer *writer, const struct step *step, size_t at)
{
    const struct shown *value = step->values.items[at];
    if (step->form != STEP_CHOOSES ||
        strstr(step->node->builtin ? step->node->callee : "", "shuffle"))
        return any_is_special(writer, value);
    const char *test = "0";
    for (int lane = 0; lane < result_of(step)->type->lanes; lane++)
        test = arena_format("%s | (%s & %s)", test, is_special(writer, value, lane),
                            is_chosen(writer, step, at, lane));
    return test;
}

static int number_of(const struct holder *holder)
{
    return !holder || !holder->may_be_made ? 0 : (holder->lender ? holder->lender : holder)->number;
}

/* These two are packed as OpenCL/nan/layout.h says. */
static const char *pass_sources(struct writer *writer, const struct step *step)
{
    unsigned sources = 0;
    if (step->form == STEP_ENTERS)
        return pass_apart(writer, "uint",
                          arena_format("(uchar)(classert_sources >> %d)",
                                       CLASSERT_HOLDER_BITS * step->parameter->parameter));
    for (int i = 0; i < MOST_SOURCES; i++)
        sources |= (unsigned)number_of(step->sources[i]) << CLASSERT_HOLDER_BITS * i;
    return pass_apart(writer, "uint", arena_format("%#xu", sources));
}

static const char *pass_goal(struct writer *writer, struct goal goal)
{
    return pass_number(writer,
                       goal.use ? CLASSERT_GOAL_OF_USE(goal.use->site)
                                : number_of(goal.holder) | (goal.replaces ? CLASSERT_REPLACES : 0));
}

/* A dividend is large from a quarter of its type's largest exponent on. */
static const char *is_absorbed(struct writer *writer, const struct step *step)
{
    const struct shown *first = step->values.items[0], *result = result_of(step);
    const struct shown *last = step->values.items[step->values.count - 2];
    const char *large = first->type->bits == 64   ? "<< 1 >= 0x4ffUL << 53"
                        : first->type->bits == 32 ? "<< 1 >= 0x9fu << 24"
                                                  : "<< 1 >= 0x83u << 24";
    const char *test = "0";
    for (int lane = 0; lane < result->type->lanes; lane++)
        test = arena_format(
            "%s | (%s & !%s & (%s))", test, is_special(writer, last, lane),
            is_special(writer, result, lane),
            first == last ? "1" : arena_format("%s %s", lane_bits(writer, first, lane), large));
    return test;
}

static void put_absorption(struct writer *writer, const struct step *step, const char *sources)
{
    const char *goal = pass_goal(writer, (struct goal){.use = step->absorbs});
    const char *test = is_absorbed(writer, step);
    put(writer, "CLASSERT_UNLESS_IN_SPRINT(%s, %s) ", goal, test);
    put(writer, "if (CLASSERT_SELDOM(classert_cx->has_nans & (%s))) ", test);
    put(writer, "classert_move_mark(classert_cx, %s >> %d, %s); ", sources,
        step->values.count > 2 ? CLASSERT_HOLDER_BITS : 0, goal);
}

enum { MOST_FLOATS = 4 };

static bool is_of_few_floats(const struct step *step)
{
    bool is = step->form == STEP_COMPUTES && step->values.count <= MOST_FLOATS;
    EACH (struct shown, value, step->values)
        is &= is_real(value->type) && value->type->bits == 32 && value->type->lanes == 1 &&
              (!value->node || is_real(value->node->type));
    return is;
}

static void put_float_test(struct writer *writer, const struct guard *guard,
                           const struct list *words, const char *sources, const char *goal)
{
    const struct step *step = guard->data;
    put(writer, "if (CLASSERT_SELDOM(%s)) { ", is_special(writer, result_of(step), 0));
    put(writer, "classert_cx->has_nans = classert_mark_floats(classert_cx->nans, "
                "classert_cx->has_nans, ");
    put(writer, "%s, %s, CLASSERT_MAKER(%s, %d, classert_path)", sources, goal,
        pass_site(writer, guard), (int)words->count);
    put(writer, ", %s", (const char *)words->items[words->count - 1]);
    for (size_t i = 0; i + 1 < MOST_FLOATS; i++)
        put(writer, ", %s", i + 1 < words->count ? (const char *)words->items[i] : "0");
    put(writer, "); classert_end_step(classert_cx, %s); } ", goal);
}

static void put_operation_test(struct writer *writer, const struct guard *guard)
{
    const struct step *step = guard->data;
    const char *sources = pass_sources(writer, step), *goal = pass_goal(writer, step->goal);
    struct list words = shown_words(writer, &step->values);
    if (step->absorbs)
        put_absorption(writer, step, sources);
    put(writer, "CLASSERT_UNLESS_IN_SPRINT(%s, %s) ", goal,
        any_is_special(writer, result_of(step)));
    if (is_of_few_floats(step)) {
        put_float_test(writer, guard, &words, sources, goal);
        return;
    }
    put(writer, "if (%sCLASSERT_SELDOM(%s)) { uint from = 0",
        step->form == STEP_CHOOSES ? "classert_cx->has_nans && " : "",
        any_is_special(writer, result_of(step)));
    int source = 0;
    EACH (struct shown, value, step->values)
        if (value->node && is_real(value->node->type) && source++ < MOST_SOURCES &&
            is_real(value->type))
            put(writer, " | CLASSERT_SOURCE_IF(%s, %s, %d)", is_source(writer, step, value_at),
                sources, source - 1);
    if (step->form == STEP_CHOOSES) {
        put(writer, "; classert_move_mark(classert_cx, from, %s); } ", goal);
        return;
    }
    put(writer, "; uint suspect = classert_set_mark(classert_cx, from, %s, -(ulong)(", goal);
    put_is_made(writer, step);
    put(writer, ") & CLASSERT_MAKER(%s, %d, classert_path)); ", pass_site(writer, guard),
        (int)words.count);
    put(writer, "if (suspect < CLASSERT_SUSPECTS_WITH_VALUES) { CLASSERT_IS_SELDOM; ");
    EACH (char, word, words)
        put(writer, "classert_cx->nans->values[suspect][%d] = %s; ", (int)word_at, word);
    put(writer, "} classert_end_step(classert_cx, %s); } ", goal);
}

static void write_operation(struct writer *writer, const struct guard *guard)
{
    const struct step *step = guard->data;
    struct node *node = guard->node;
    struct node *target = node->form == NODE_UPDATE ? operand(node, 0) : NULL;
    struct shown *result = result_of(step);
    put(writer, "({ ");
    EACH (struct node, inner, step->operands)
        if (inner != target)
            lift(writer, inner);
    if (target) {
        struct path path = path_of(without_parens(target));
        path_lift(writer, &path);
    }
    /* An update changes its target, which may be on the right too, as in x *= x. */
    EACH (struct shown, before, step->values)
        if (target && before != result) {
            before->text = new_name(writer);
            put(writer, "__auto_type %s = ((void)0, %N); ", before->text, before->node);
        }
    result->text = new_name(writer);
    put(writer, "__auto_type %s = ((void)0, ", result->text);
    put_inner(writer, node, guard);
    put(writer, "); ");
    put_guard_call(writer, guard, &step->values, "void", put_operation_test);
    put(writer, "; %s; })", result->text);
}

/* A copy of the value is rounded in the same way, and read back. */
static void write_half(struct writer *writer, const struct guard *guard)
{
    const struct step *step = guard->data;
    struct shown *result = result_of(step);
    struct node *call = guard->node;
    const char *halves = new_name(writer);
    put(writer, "({ ");
    lift_operands(writer, call);
    result->text = new_name(writer);
    put(writer, "ushort16 %s; %s(%N, 0, (__private half *)&%s); ", halves, call->callee,
        stored_operand(call), halves);
    put(writer, "%s %s = vload_half%s(0, (__private half *)&%s); ", result->type->name,
        result->text, result->type->name + strlen("float"), halves);
    put_guard_call(writer, guard, &step->values, "void", put_operation_test);
    put(writer, "; ");
    put_inner(writer, call, guard);
    put(writer, "; })");
}

static const struct method operation_method = {
    .role = ROLE_REPORTS, .layer = LAYER_RESULT, .describe = describe, .write = write_operation};
static const struct method half_method = {
    .role = ROLE_REPORTS, .layer = LAYER_RESULT, .describe = describe, .write = write_half};
static const struct method move_method = {
    .role = ROLE_REPORTS, .layer = LAYER_RESULT, .describe = describe};

void step_add_guard(struct step *step)
{
    guard_add(step->function, step->node,
              !step->operands.count       ? &move_method
              : step->form == STEP_HALVES ? &half_method
                                          : &operation_method,
              step);
}

/* The floating-point parts of a value that the twin calls `text`. */
static void add_reals(struct list *values, const struct type *type, const char *text)
{
    if (is_real(type))
        shown_add(values, "", type)->text = text;
    for (long long i = 0; type->category == TYPE_ARRAY && i < type->count; i++)
        add_reals(values, type->element, arena_format("%s[%lld]", text, i));
    struct list members = type_is_record(type) ? type_members(type) : (struct list){0};
    EACH (struct member, member, members)
        add_reals(values, member->type,
                  *member->name ? arena_format("%s.%s", text, member->name) : text);
}

int steps_lanes_in(const struct type *type)
{
    struct list values = {0};
    add_reals(&values, type, "");
    int lanes = 0;
    EACH (struct shown, value, values)
        lanes += value->type->lanes;
    return lanes;
}

int steps_lanes_tested(const struct node *node)
{
    int lanes = 0;
    EACH (struct guard, guard, node->guards)
        if (guard->method == &move_method || guard->method == &operation_method)
            lanes += guard->method == &move_method ? 1 : node->type->lanes;
    return lanes;
}

/* The test of each lane, with the operator `joint` before it. */
static const char *lane_tests(struct writer *writer, const struct list *values, char joint)
{
    struct buffer tests;
    buffer_open(&tests);
    EACH (struct shown, value, *values)
        for (int lane = 0; lane < value->type->lanes; lane++)
            fprintf(tests.out, " %c %s", joint, is_special(writer, value, lane));
    return buffer_close(&tests);
}

const char *steps_test_variables(struct writer *writer, const struct list *variables, char joint)
{
    struct list values = {0};
    EACH (struct variable, variable, *variables)
        add_reals(&values, variable->type, variable->name);
    return arena_format("0%s", lane_tests(writer, &values, joint));
}

static void put_move_test(struct writer *writer, const struct guard *guard)
{
    const struct step *step = guard->data;
    const char *source = pass_sources(writer, step), *goal = pass_goal(writer, step->goal);
    const struct shown *only = step->values.count == 1 ? step->values.items[0] : NULL;
    const char *test = lane_tests(writer, &step->values, '|');
    put(writer, "CLASSERT_UNLESS_IN_SPRINT(%s, 0%s) ", goal, test);
    /* One branch is quicker than two, unless there are several lanes to test. */
    put(writer, only && only->type->lanes == 1
                    ? "if (CLASSERT_SELDOM(classert_cx->has_nans & (0"
                    : "if (CLASSERT_SELDOM(classert_cx->has_nans)) if (((0");
    put(writer, "%s))) classert_move_mark(classert_cx, %s, %s); ", test, source, goal);
}

static void put_move(struct writer *writer, const struct guard *guard, const struct type *type,
                     const char *value)
{
    struct step *step = guard->data;
    step->values = (struct list){0};
    add_reals(&step->values, type, value);
    put_guard_call(writer, guard, &step->values, "void", put_move_test);
    put(writer, "; ");
}

/* The node's guards whose steps have this form. */
static struct list guards_of(const struct node *node, enum step_form form)
{
    struct list guards = {0};
    EACH (struct guard, guard, node->guards)
        if (guard->method == &move_method && !guard->proved &&
            ((const struct step *)guard->data)->form == form)
            list_add(&guards, guard);
    return guards;
}

bool put_with_move(struct writer *writer, struct node *node)
{
    struct list guards = guards_of(node, STEP_MOVES);
    if (!guards.count)
        return false;
    const char *value = new_name(writer);
    /* This may be an argument of another guard's call, which is still being written. */
    struct outline *outer = writer->outline;
    writer->outline = NULL;
    put(writer, "({ __auto_type %s = ((void)0, %N); ", value, node);
    put_move(writer, guards.items[0], node->type, value);
    put(writer, "%s; })", value);
    writer->outline = outer;
    return true;
}

void steps_put_parameters(struct writer *writer, const struct function *function, bool as_kernel)
{
    if (!as_kernel && guards_of(function->body, STEP_ENTERS).count)
        put(writer, ", ulong classert_sources");
}

void steps_put_arguments(struct writer *writer, struct node *call, bool evaluated)
{
    (void)evaluated;
    unsigned long long sources = 0;
    struct list guards = guards_of(call, STEP_PASSES);
    EACH (struct guard, guard, guards) {
        const struct step *step = guard->data;
        sources |= (unsigned long long)number_of(*step->sources)
                   << CLASSERT_HOLDER_BITS * step->parameter->parameter;
    }
    if (guards_of(call->function->body, STEP_ENTERS).count)
        put(writer, ", %s", arena_format("%#llxUL", sources));
}

void steps_put_entry(struct writer *writer)
{
    struct list guards = guards_of(writer->function->body, STEP_ENTERS);
    EACH (struct guard, guard, guards) {
        const struct variable *parameter = ((const struct step *)guard->data)->parameter;
        put_move(writer, guard, parameter->type, parameter->name);
    }
}
