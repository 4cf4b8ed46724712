/* With --timeout, makes each loop that may be long poll for the order to stop. A loop becomes
 *
 *   if (start counting, 0) {} else while (classert_in_time(..., test)) body
 *
 * which is still one statement. OpenCL/hang/hang.cl has the polling. */
#include "instrument/checks/hang/hang.h"
#include "OpenCL/hang/layout.h"
#include "generated/device.h"
#include "instrument/analysis/prover/terms.h"
#include "instrument/analysis/repeats.h"
#include "instrument/analysis/statements.h"
#include "instrument/checks/loops.h"

/* Turns between two polls. A turn with a barrier or another loop in it takes longer. */
enum { QUICK_PERIOD = 256, SLOW_PERIOD = 16 };

/* How many turns a loop may take without polling, by its depth. Their product bounds the time for
 * which a nest of loops can be deaf. */
static const int unpolled_turns[] = {0, 16384, 64, 16, 8};

struct loop {
    struct node *node; /* the guard itself is on the loop with its hints */
    const char *name;  /* of its classert_loop */
    int depth;
    bool has_barrier;
};

static uint32_t claim(const struct guard *guard)
{
    const struct loop *loop = guard->data;
    if (loop->node->form == NODE_GOTO ||
        loop->depth >= (int)(sizeof unpolled_turns / sizeof *unpolled_turns))
        return term_any(NULL);
    return term_fits(value_of(loop->node)->size, term_constant(0),
                     term_constant(unpolled_turns[loop->depth]));
}

static void describe(struct program *program, struct guard *guard)
{
    const struct node *node = ((const struct loop *)guard->data)->node;
    const char *text =
        node_text(program, node->form == NODE_GOTO ? node : operand(node, LOOP_TEST));
    for (int i = 0; i < 2; i++) {
        struct site *site = site_add(program, guard, KIND_HANG, *text ? text : "for (;;)");
        site->place = unit_place(program->unit, node->start);
        site->words = CLASSERT_HANG_VALUES;
    }
}

static int period_of(const struct loop *loop)
{
    return loop->depth > 1 || loop->has_barrier ? SLOW_PERIOD : QUICK_PERIOD;
}

/* An outer loop polls early, or one with slow turns could not tell when it was entered. */
static int first_turn_of(const struct loop *loop)
{
    return loop->depth > 1 ? period_of(loop) - 2 : 0;
}

static void put_entry(struct writer *writer, const struct loop *loop)
{
    put(writer, "if (%s.turns = %d, %s.flags = 0) {} else\n", loop->name, first_turn_of(loop),
        loop->name);
}

static void write_loop(struct writer *writer, const struct guard *guard)
{
    const struct loop *loop = guard->data;
    /* The copy for a group that has split shares the loop's variable. */
    if (!writer->is_copy)
        fprintf(writer->top, "classert_loop %s = {0, 0}; ", loop->name);
    add_loop_condition(writer, guard, loop->node,
                       written(writer,
                               "classert_in_time(classert_cx, %d, classert_path, &%s, %d, %d",
                               guard->site, loop->name, period_of(loop), loop->has_barrier));
    if (loop->node->form != NODE_GOTO)
        put_entry(writer, loop);
    put_inner(writer, guard->node, guard);
}

static const struct method method = {.role = ROLE_REPORTS,
                                     .layer = LAYER_RESULT,
                                     .claim = claim,
                                     .describe = describe,
                                     .write = write_loop};

/* A goto's loop is entered by running into its label. The label's guard has the goto's as its data,
 * and no site. */
static void write_label(struct writer *writer, const struct guard *guard)
{
    const struct guard *jump = guard->data;
    if (!jump->proved)
        put_entry(writer, jump->data);
    put_inner(writer, guard->node, guard);
}

static const struct method label_method = {
    .role = ROLE_REPORTS, .layer = LAYER_RESULT, .write = write_label};

/* By function: how deep its deepest nest of loops is, with those of its callees. */
static int *function_depths;

static int loop_depth(const struct node *node)
{
    int depth =
        node->form == NODE_CALL && node->function ? function_depths[node->function->number] : 0;
    EACH (struct node, inner, node->operands) {
        int within = loop_depth(inner);
        depth = within > depth ? within : depth;
    }
    return depth + node_repeats(node);
}

static void guard_goto(struct function *function, struct loop *loop)
{
    /* Any other loop of the function may be inside this one. */
    loop->depth = function_depths[function->number] + 1;
    struct guard *jump = guard_add(function, loop->node, &method, loop);
    struct list nodes = node_walk(function->body);
    EACH (struct node, label, nodes)
        if (label->form == NODE_LABEL && label->start == loop->node->label_at)
            guard_add(function, label, &label_method, jump);
}

static void find_hang(struct program *program, struct function *function, struct node *node)
{
    if (!function_depths)
        function_depths = arena_new(program->functions.count * sizeof *function_depths);
    if (node == function->body)
        function_depths[function->number] = loop_depth(node);
    /* A loop that is cut may leave a variable unset, and each use may then see another value. */
    if (node->form == NODE_DECLARE && node->variable->function &&
        type_is_number(node->variable->type))
        node->variable->starts_zero = true;
    if (!node_repeats(node))
        return;
    struct loop *loop = arena_new(sizeof *loop);
    *loop = (struct loop){node, arena_format("classert_loop%u", node->number), loop_depth(node),
                          loop_has_barrier(function, node)};
    if (node->form == NODE_GOTO)
        guard_goto(function, loop);
    else
        guard_add(function, with_hints(program, node), &method, loop);
}

const struct check hang_check = {.kinds = 1U << KIND_HANG,
                                 .find = find_hang,
                                 .code = device_hang,
                                 .parts_lanes = "1",
                                 .forbids_reruns = true};
