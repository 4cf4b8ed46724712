/* async_work_group_copy(to, from, count, event) and its strided form. The whole work-group must
 * make the call, so one that would fail is made all the same, for the elements that fit. */
#include "instrument/checks/memory/access.h"

enum { TO, FROM, SIDES, COUNT = SIDES, STRIDE, STRIDED_OPERANDS = 5 };

static void write_copy(struct writer *writer, struct access *access)
{
    struct node *call = access->node, *count = operand(call, COUNT);
    const char *fit[SIDES];
    put(writer, "({ ");
    access_prepare(writer, access);
    lift_operands(writer, call);
    for (int side = 0; side < SIDES; side++) {
        struct touch *touch = &access->touches.at[side];
        touch->text.step = touch->step ? written(writer, "(%N)", touch->step) : "1";
        touch->text.count = fit[side] = new_name(writer);
        put(writer, "ulong %s = (size_t)(%N); ", fit[side], count);
    }
    put(writer, "(void)(");
    put_access_tests(writer, access);
    put(writer, "); ");
    /* Elements that could not be read become zero. Every work-item writes all of them, because it
     * cannot wait here for the others. */
    const char *at = new_name(writer);
    put(writer, "for (ulong %s = %s; CLASSERT_RARELY(%s < %s); %s++) (%N)[%s * %s] = 0; ", at,
        fit[FROM], at, fit[TO], at, operand(call, TO), at, access->touches.at[TO].text.step);
    /* A copy that fits keeps its own count: see OpenCL/quirks.cl. */
    const char *least =
        written(writer, "(size_t)(%s < %s ? %s : %s)", fit[TO], fit[FROM], fit[TO], fit[FROM]);
    const char *event = new_name(writer);
    put(writer, "event_t %s; if (%s == (size_t)(%N)) %s = %R; ", event, least, count, event, call);
    rewriting_of(writer, count)->alias = least;
    put(writer, "else %s = %R; %s; })", event, call, event);
}

struct access *find_async_copy(struct program *program, struct node *node)
{
    (void)program;
    if (!builtin_touches(node, TOUCHES_RUNS))
        return NULL;
    struct access *access = arena_new(sizeof *access);
    *access = (struct access){.node = node, .write = write_copy};
    for (size_t side = 0; side < SIDES; side++) {
        struct touch *touch = touch_add(access, operand(node, side), side == TO ? WRITES : READS);
        touch->count = operand(node, COUNT);
        /* The stride, if there is one, belongs to the global side. */
        if (touch->pointer->type->element->space == SPACE_GLOBAL &&
            node->operands.count == STRIDED_OPERANDS)
            touch->step = operand(node, STRIDE);
    }
    return access;
}
