#include "runtime/gates.h"

#include "runtime/map.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <utlist.h>

/* A user event that is not set. Its handle is only compared, so it needs no reference. */
struct gate {
    cl_event event;
    uint64_t closed_at; /* 0 until a command waits for it */
    struct gate *prev, *next;
    UT_hash_handle hh;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct gate *gates, *closed;
static atomic_uint unset;
static atomic_uint_least64_t now, closed_since, failed_at;

static bool is_user_event(cl_event event)
{
    cl_command_type type = 0;
    next.clGetEventInfo(event, CL_EVENT_COMMAND_TYPE, sizeof type, &type, NULL);
    return type == CL_COMMAND_USER;
}

static struct gate *find(cl_event event)
{
    struct gate *gate;
    HASH_FIND_PTR(gates, &event, gate);
    return gate;
}

static void forget(cl_event event)
{
    pthread_mutex_lock(&lock);
    struct gate *gate = find(event);
    if (gate) {
        HASH_DEL(gates, gate);
        unset--;
    }
    if (gate && gate->closed_at) {
        DL_DELETE(closed, gate);
        closed_since = closed ? closed->closed_at : 0;
    }
    pthread_mutex_unlock(&lock);
    free(gate);
}

void gates_note(cl_uint count, const cl_event *events)
{
    for (cl_uint i = 0; unset && events && i < count; i++) {
        pthread_mutex_lock(&lock);
        struct gate *gate = find(events[i]);
        bool newly = gate && !gate->closed_at;
        if (newly) {
            gate->closed_at = now + 1;
            DL_APPEND(closed, gate);
            closed_since = closed->closed_at;
            now++;
        }
        pthread_mutex_unlock(&lock);
        /* The host may have released it unset, and the driver reused the handle. */
        if (newly && !is_user_event(events[i]))
            forget(events[i]);
    }
}

bool gates_closed(void)
{
    return closed_since;
}

uint64_t gates_now(void)
{
    return now;
}

bool gates_may_hold(uint64_t time)
{
    uint64_t since = closed_since;
    return since && since <= time;
}

bool gates_may_have_failed(uint64_t time)
{
    return time < failed_at;
}

bool gates_failed(void)
{
    return failed_at;
}

static bool remember(cl_event event)
{
    struct gate *gate = calloc(1, sizeof *gate);
    if (!gate)
        return false;
    forget(event);
    gate->event = event;
    pthread_mutex_lock(&lock);
    HASH_ADD_PTR(gates, event, gate);
    bool added = HASH_ADDED(gate);
    unset += added;
    pthread_mutex_unlock(&lock);
    if (!added)
        free(gate);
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

cl_int hook_set_user_event_status(cl_event event, cl_int state)
{
    if (state < CL_COMPLETE)
        failed_at = ++now;
    /* First, because a thread that this wakes may look at once. */
    if (state <= CL_COMPLETE)
        forget(event);
    return next.clSetUserEventStatus(event, state);
}
