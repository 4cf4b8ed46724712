/* Async copies, and the waits for them. OpenCL/race-copies.cl has the device's side.
 *
 * A wait ends only the copies whose events it is given. Events cannot be compared, so each element
 * of each event variable has a number instead. That works while every event goes straight from its
 * copy into a variable, and stays there. In any other program, a wait ends all copies. */
#include "instrument/checks/race/race.h"
#include "sites/layout.h"
#include "sites/race_layout.h"

#include <fnmatch.h>
#include <string.h>

enum { MOST_ELEMENTS = 1024 };

/* An element of an event variable. */
struct event {
    const struct variable *variable; /* NULL if the expression is no such thing */
    const struct node *index;        /* or NULL */
};

static bool is_copy(const struct node *node)
{
    return node->form == NODE_CALL && !node->function &&
           !fnmatch("async_work_group_?(strided_)copy", node->callee, FNM_EXTMATCH);
}

static bool is_wait(const struct node *node)
{
    return node->form == NODE_CALL && !node->function && !strcmp(node->callee, "wait_group_events");
}

/* Whether the node's text can be evaluated once more, unguarded. */
static bool is_harmless(const struct node *root)
{
    struct list nodes = node_walk(root);
    EACH (struct node, node, nodes)
        if (!node->constant && node->form != NODE_VARIABLE && node->form != NODE_PARENS &&
            node->form != NODE_IMPLICIT && node->form != NODE_UNARY &&
            (node->form != NODE_BINARY || (node_op_is(node, "/ %") && !operand(node, 1)->constant)))
            return false;
    return true;
}

/* e and ev[i]; and as a list of events, &e, &ev[i], ev and ev + i. */
static struct event event_named(const struct node *node)
{
    struct event event = {0};
    node = as_written(node);
    if (node->form == NODE_ADDRESS)
        node = as_written(operand(node, 0));
    if (node->form == NODE_SUBSCRIPT || (node->form == NODE_BINARY && node_op_is(node, "+"))) {
        event.index = operand(node, 1);
        node = as_written(operand(node, 0));
    }
    const struct type *type = node->type->category == TYPE_ARRAY ? node->type->element : node->type;
    if (node->form == NODE_VARIABLE && type->category == TYPE_EVENT &&
        node->variable->parameter < 0 && node->type->count <= MOST_ELEMENTS &&
        (!event.index || is_harmless(event.index)))
        event.variable = node->variable;
    return event;
}

static struct event event_returned_by(const struct node *copy)
{
    const struct node *user = consumer(copy);
    while (user->form == NODE_IMPLICIT)
        user = consumer(user);
    if (user->form == NODE_DECLARE)
        return (struct event){.variable = user->variable};
    return user->form == NODE_ASSIGN ? event_named(operand(user, 0)) : (struct event){0};
}

static bool is_trackable(const struct program *program, const struct node *node)
{
    if (is_wait(node))
        return event_named(operand(node, 1)).variable;
    if (is_copy(node)) {
        /* A copy that is given an event returns that same one. */
        struct event result = event_returned_by(node), given = event_named(last_operand(node));
        if (node_is_null(last_operand(node)))
            return result.variable || consumer(node)->form == NODE_BLOCK;
        return given.variable && given.variable == result.variable &&
               (!given.index ||
                !strcmp(node_text(program, given.index), node_text(program, result.index)));
    }
    const struct type *type = node->type->category == TYPE_ARRAY ? node->type->element : node->type;
    if ((node->form != NODE_ASSIGN && node->form != NODE_DECLARE) || !node->operands.count ||
        type->category != TYPE_EVENT)
        return true;
    return is_copy(as_written(last_operand(node))) || node_is_null(last_operand(node));
}

static const char *number_of(struct writer *writer, struct event event)
{
    struct races *races = writer->program->races;
    if (!races->tracks_events || !event.variable)
        return races->tracks_events ? "CLASSERT_LOST_EVENT" : "CLASSERT_ANY_EVENT";
    size_t at = 0;
    while (at < races->event_variables.count && races->event_variables.items[at] != event.variable)
        at++;
    if (at == races->event_variables.count)
        list_add(&races->event_variables, event.variable);
    const struct node *index = event.index;
    return arena_format(
        "CLASSERT_FIRST_EVENT + %zu + (uint)(%s)", at * MOST_ELEMENTS,
        index ? arena_copy(writer->program->unit->text + index->start, index->end - index->start)
              : "0");
}

/* The first barrier lets the shadow catch up with the whole group. The second keeps a work-item
 * that has waited for the copy from overtaking one that is still entering it. */
void put_copy_test(struct writer *writer, const struct guard *guard)
{
    static const char barrier[] = "barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE); ";
    const char *event = number_of(writer, event_returned_by(guard->node));
    put(writer, barrier);
    if (node_is_null(last_operand(guard->node)))
        put(writer, "classert_overwrite_event(classert_cx, %s); ", event);
    EACH_IN (touch, guard->access->touches)
        put(writer,
            "classert_watch_copy(classert_cx, %d, classert_path, %d, classert_address(%N), %s, %s, "
            "%s, %d, %s); ",
            watch_on(guard, touch)->site, touch->pointer->type->element->space == SPACE_LOCAL,
            touch->pointer, touch->text.count, touch->text.step, touch->text.bytes,
            (int)watch_on(guard, touch)->kind, event);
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
        number_of(writer, event_named(operand(call, 1))), operand(call, 0));
    put_inner(writer, call, guard);
    put(writer, "; })");
}

static const struct method wait_method = {
    .role = ROLE_REPORTS, .layer = LAYER_RESULT, .describe = describe_wait, .write = write_wait};

void copies_add_guards(struct program *program)
{
    struct races *races = program->races;
    races->tracks_events = true;
    EACH (struct function, function, program->reached) {
        struct list nodes = node_walk(function->body);
        EACH (struct node, node, nodes) {
            races->has_copies |= is_copy(node) || is_wait(node);
            races->tracks_events &= is_trackable(program, node);
            if (is_wait(node))
                guard_add(function, node, &wait_method, NULL);
        }
    }
}
