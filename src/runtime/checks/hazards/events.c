#include "runtime/checks/hazards/events.h"

#include "runtime/checks/hazards/loans.h"
#include "runtime/checks/hazards/lock.h"
#include "runtime/checks/hazards/sources.h"
#include "runtime/checks/hazards/suspects.h"
#include "runtime/objects/lives.h"

#include <stdlib.h>

/* The stack is needed only to say where a source was found changed. */
static const struct stack *stack_if_needed(void)
{
    return sources_any() ? stack_take() : NULL;
}

static void learn_mark(const struct mark *mark, cl_int state)
{
    if (!mark || !mark->moment) {
        clock_add_all(&may_have_ended);
        return;
    }
    for (unsigned i = 0; i < mark->moment->count; i++) {
        struct stamp stamp = mark->moment->stamps[i];
        /* A command that is running has not ended, but all before it have. */
        stamp.time -= state == CL_RUNNING && stamp.time == mark->own.time;
        clock_add(&may_have_ended, stamp);
        if (state == CL_COMPLETE && !mark->may_have_more)
            clock_add(&surely_ended, stamp);
    }
}

void hazards_learn(cl_event event, cl_int state, const char *call)
{
    if (!hazards_are_on() || state > CL_RUNNING)
        return;
    const struct stack *stack = stack_if_needed();
    hazards_lock();
    learn_mark(order_of_event(event), state);
    sources_settle_ended(call, stack);
    loans_sample();
    hazards_unlock();
}

struct mark *hazards_hold_mark(cl_event event)
{
    if (!hazards_are_on())
        return NULL;
    hazards_lock();
    struct mark *mark = order_of_event(event);
    if (mark)
        mark->references++;
    hazards_unlock();
    return mark;
}

struct mark *mark_of_bound(const struct clock *clock)
{
    struct mark *mark = malloc(sizeof *mark);
    if (mark)
        *mark = (struct mark){
            .references = 1, .moment = clock ? moment_of(clock) : NULL, .may_have_more = true};
    return mark;
}

struct mark *hazards_hold_mark_before(const struct command *command)
{
    static struct clock before;
    if (!hazards_are_on())
        return NULL;
    hazards_lock();
    const struct queue_order *queue = order_of_queue(command->queue);
    struct mark *mark =
        queue && order_before(command, queue, &before) ? mark_of_bound(&before) : NULL;
    hazards_unlock();
    return mark;
}

void mark_drop(struct mark *mark)
{
    if (!mark || --mark->references)
        return;
    moment_drop(mark->moment);
    free(mark);
}

void hazards_drop_mark(struct mark *mark)
{
    hazards_lock();
    mark_drop(mark);
    hazards_unlock();
}

void hazards_learn_mark(struct mark *mark, cl_int state)
{
    hazards_lock();
    if (hazards_are_on() && state <= CL_RUNNING) {
        learn_mark(mark, state);
        sources_settle_ended("callback", NULL);
        loans_sample();
    }
    mark_drop(mark);
    hazards_unlock();
}

/* `as_planned` is false if the commands behind the gate may never run, or if we will not see it
 * being opened. */
static void set_user_event(struct mark *mark, bool as_planned)
{
    if (!mark || !mark->is_unset)
        return;
    mark->is_unset = false;
    if (!mark->own.time)
        return;
    if (!as_planned)
        clock_add_all(&may_have_ended);
    suspects_acquit();
    gate_open(mark->own);
    if (hazards_are_on())
        suspects_convict();
}

static void end_mark(struct attachment *attachment)
{
    hazards_lock();
    set_user_event((struct mark *)attachment, false);
    mark_drop((struct mark *)attachment);
    hazards_unlock();
}

bool mark_event(cl_event event, struct mark contents)
{
    struct mark *mark = malloc(sizeof *mark);
    contents.attachment.end = end_mark;
    contents.references = 1;
    if (mark)
        *mark = contents;
    if (mark && life_attach(event, OBJECT_EVENT, &mark->attachment))
        return true;
    moment_drop(contents.moment);
    free(mark);
    return false;
}

void hazards_user_event_made(cl_event event)
{
    static const struct clock nothing;
    if (!hazards_are_on())
        return;
    hazards_lock();
    bool marked = mark_event(event, (struct mark){.moment = moment_of(&nothing), .is_unset = true});
    hazards_unlock();
    if (!marked)
        hazards_give_up(NO_MEMORY);
}

void hazards_user_event_set(cl_event event, cl_int state)
{
    if (!hazards_are_on() || state > CL_COMPLETE)
        return;
    const struct stack *stack = stack_if_needed();
    hazards_lock();
    set_user_event(order_of_event(event), state == CL_COMPLETE);
    sources_settle_ended("clSetUserEventStatus", stack);
    hazards_unlock();
}
