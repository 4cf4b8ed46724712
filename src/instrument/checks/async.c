/* async_work_group_copy(to, from, count, event) and its strided form. The whole work-group must
 * make the call, so one that would fail is made all the same, for the elements that fit. */
#include "instrument/checks/checks.h"
#include "instrument/checks/touch.h"
#include "instrument/prover/terms.h"

#include <fnmatch.h>

enum { TO, FROM, SIDES, COUNT = SIDES, STRIDE, STRIDED_OPERANDS = 5 };

struct copy {
    struct touch sides[SIDES];
    bool tested[SIDES];
};

/* The stride, if there is one, belongs to the global side. */
static struct node *stride_of(const struct node *call, int side)
{
    bool global = operand(call, (size_t)side)->type->element->space == SPACE_GLOBAL;
    return global && call->operands.count == STRIDED_OPERANDS ? operand(call, STRIDE) : NULL;
}

static uint32_t claim(const struct guard *guard)
{
    const struct copy *copy = guard->data;
    uint32_t one = term_constant(1), all = one;
    uint32_t steps = term_of(TERM_SUBTRACT, operand(guard->node, COUNT)->value.term, one, 0);
    for (int side = 0; side < SIDES; side++) {
        const struct touch *touch = &copy->sides[side];
        const struct node *stride = stride_of(guard->node, side);
        uint32_t last = stride ? term_of(TERM_MULTIPLY, steps, stride->value.term, 0) : steps;
        uint32_t bytes =
            term_of(TERM_MULTIPLY, term_of(TERM_ADD, last, one, 0), term_constant(touch->bytes), 0);
        all = term_both(all, touch_claim(touch, touch_place(touch), bytes));
    }
    return all;
}

static void describe(struct program *program, struct guard *guard)
{
    struct copy *copy = guard->data;
    for (int side = 0; side < SIDES; side++)
        touch_describe(program, guard, &copy->sides[side], node_text(program, guard->node));
}

static void write_copy(struct writer *writer, const struct guard *guard)
{
    struct copy *copy = guard->data;
    struct node *call = guard->node, *count = operand(call, COUNT);
    const char *fit[SIDES], *step[SIDES];
    put(writer, "({ ");
    for (int side = 0; side < SIDES; side++)
        touch_prepare(writer, &copy->sides[side]);
    EACH (struct node, argument, call->operands)
        lift(writer, argument);
    for (int side = 0; side < SIDES; side++) {
        const struct touch *touch = &copy->sides[side];
        const char *bytes = written(writer, "%l", touch->bytes);
        step[side] = stride_of(call, side) ? written(writer, "(%N)", stride_of(call, side)) : "1";
        fit[side] = new_name(writer);
        put(writer, "ulong %s = (size_t)(%N); ", fit[side], count);
        if (copy->tested[side])
            put(writer, "if (!(%s0)) %s = classert_check_run(%s, %s, %s, %s, %l, %d); ",
                guard_proof(guard), fit[side], touch_arguments(writer, touch, "0", bytes),
                fit[side], step[side], bytes, touch->alignment, (int)touch->forbidden);
    }
    /* A read that fails gives zero. Every work-item writes them, as it cannot wait for the others.
     */
    const char *at = new_name(writer);
    put(writer, "for (ulong %s = %s; CLASSERT_RARELY(%s < %s); %s++) (%N)[%s * %s] = 0; ", at,
        fit[FROM], at, fit[TO], at, operand(call, TO), at, step[TO]);
    /* A copy that fits keeps its own count: PoCL 6 may miscompile one whose count is computed. */
    const char *least =
        written(writer, "(size_t)(%s < %s ? %s : %s)", fit[TO], fit[FROM], fit[TO], fit[FROM]);
    const char *event = new_name(writer);
    put(writer, "event_t %s; if (%s == (size_t)(%N)) %s = %R; ", event, least, count, event, call);
    count->alias = least;
    put(writer, "else %s = %R; %s; })", event, call, event);
}

static const struct method method = {.role = ROLE_SUPPRESSES,
                                     .on_memory = true,
                                     .claim = claim,
                                     .describe = describe,
                                     .write = write_copy};

void find_async_copy(struct program *program, struct function *function, struct node *node)
{
    if (node->form != NODE_CALL || node->function ||
        fnmatch("async_work_group_?(strided_)copy", node->name, FNM_EXTMATCH))
        return;
    struct copy *copy = arena_new(sizeof *copy);
    for (int side = 0; side < SIDES; side++) {
        struct node *pointer = operand(node, (size_t)side);
        const struct type *element = pointer->type->element;
        copy->sides[side] = (struct touch){.pointer = pointer,
                                           .mode = side == TO ? WRITES : READS,
                                           .stride = element->size,
                                           .bytes = element->size,
                                           .alignment = element->alignment};
        copy->tested[side] = touch_start(program, &copy->sides[side]);
    }
    if (!copy->tested[TO] && !copy->tested[FROM])
        return;
    struct guard *guard = guard_add(function, node, &method, copy);
    for (int side = 0; side < SIDES; side++)
        touch_attach(guard, &copy->sides[side]);
}
