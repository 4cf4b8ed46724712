#include "runtime/objects/user_events.h"

#include "base/lock.h"
#include "runtime/objects/lives.h"
#include "runtime/objects/registry.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <utlist.h>

/* The record lasts until the event is set. Its handle is only compared, so we do not retain it. */
struct user_event {
    struct object object;
    uint64_t awaited_at; /* 0 until a command waits for it */
    struct user_event *prev, *next;
};

PROCESS_LOCK(lock);
static struct user_event *awaited; /* the earliest first */
static atomic_uint unset_count;
static atomic_uint_least64_t now, blocked_since, failed_at;

static bool is_user_event(cl_event event)
{
    cl_command_type type = 0;
    next.clGetEventInfo(event, CL_EVENT_COMMAND_TYPE, sizeof type, &type, NULL);
    return type == CL_COMMAND_USER;
}

static void forget(cl_event handle)
{
    pthread_mutex_lock(&lock);
    struct user_event *event = object_remove(handle, OBJECT_EVENT);
    unset_count -= event != NULL;
    if (event && event->awaited_at) {
        DL_DELETE(awaited, event);
        blocked_since = awaited ? awaited->awaited_at : 0;
    }
    pthread_mutex_unlock(&lock);
    free(event);
}

void user_events_note_waits(cl_uint count, const cl_event *events)
{
    for (cl_uint i = 0; unset_count && events && i < count; i++) {
        pthread_mutex_lock(&lock);
        struct user_event *event = object_find(events[i], OBJECT_EVENT);
        bool is_first_wait = event && !event->awaited_at;
        if (is_first_wait) {
            event->awaited_at = now + 1;
            DL_APPEND(awaited, event);
            blocked_since = awaited->awaited_at;
            now++;
        }
        pthread_mutex_unlock(&lock);
        /* The host may have released it unset, and the driver reused the handle. */
        if (is_first_wait && !is_user_event(events[i]))
            forget(events[i]);
        /* A command that waits for a user event keeps it alive. */
        else if (is_first_wait)
            life_lend(events[i]);
    }
}

uint64_t user_events_time(void)
{
    return now;
}

bool user_events_may_block(uint64_t time)
{
    uint64_t since = blocked_since;
    return since && since <= time;
}

bool user_events_may_have_failed(uint64_t time)
{
    return time < failed_at;
}

bool user_events_any_failed(void)
{
    return failed_at;
}

static bool remember(cl_event handle)
{
    struct user_event *event = calloc(1, sizeof *event);
    forget(handle);
    bool added = event && object_add(&event->object, handle, OBJECT_EVENT, NULL) == event;
    unset_count += added;
    if (!added)
        free(event);
    return added;
}

/* Behind a user event that we did not know of, we might wait for ever. */
cl_event hook_create_user_event(cl_context context, cl_int *status)
{
    cl_event event = next.clCreateUserEvent(context, status);
    if (!event || remember(event))
        return event;
    next.clReleaseEvent(event);
    *status = CL_OUT_OF_HOST_MEMORY;
    return NULL;
}

void user_events_note_set(cl_event event, cl_int state)
{
    if (state < CL_COMPLETE)
        failed_at = ++now;
    if (state <= CL_COMPLETE)
        forget(event);
}
