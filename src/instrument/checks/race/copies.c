/* Async copies, and the waits for them. A wait ends only the copies whose tickets it is given: see
 * checks/events.h. OpenCL/race/copies.cl has the device's side. */
#include "OpenCL/race/layout.h"
#include "instrument/checks/events.h"
#include "instrument/checks/race/race.h"

/* The first barrier lets the shadow catch up with the whole group. The second keeps a work-item
 * that has waited for the copy from overtaking one that is still entering it. */
void put_copy_test(struct writer *writer, const struct guard *guard)
{
    static const char barrier[] = "barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE); ";

    put(writer, barrier);

    EACH_IN (touch, guard->access->touches)
        put(writer, "classert_watch_copy(classert_cx, %d, classert_path, %d, %s, %s, %s, %s, %d); ",
            watch_on(guard, touch)->site, touch->pointer->type->element->space == SPACE_LOCAL,
            touch_address(writer, touch), touch->text.count, touch->text.step, touch->text.bytes,
            (int)watch_on(guard, touch)->kind);
    put(writer, barrier);
}

static void describe_wait(struct program *program, struct guard *guard)
{
    site_add(program, guard, KIND_RACE, node_text(program, guard->node))->words =
        CLASSERT_RACE_VALUES;
}

static void write_wait(struct writer *writer, const struct guard *guard)
{
    struct node *call = guard->node;
    put(writer, "({ ");
    lift(writer, operand(call, 0));
    put(writer, "classert_wait(classert_cx, %d, classert_path, %s, %N); ", guard->site,
        tickets_awaited(writer, call), operand(call, 0));
    put_inner(writer, call, guard);
    put(writer, "; })");
}

static const struct method wait_method = {
    .role = ROLE_REPORTS, .layer = LAYER_RESULT, .describe = describe_wait, .write = write_wait};

void copies_add_guards(struct function *function)
{
    struct list nodes = node_walk(function->body);
    EACH (struct node, node, nodes) {
        races.has_copies |= builtin_touches(node, TOUCHES_RUNS) || builtin_has(node, AWAITS_COPIES);
        if (builtin_has(node, AWAITS_COPIES))
            guard_add(function, node, &wait_method, NULL);
    }
}
