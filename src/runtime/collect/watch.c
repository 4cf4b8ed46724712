#include "runtime/collect/watch.h"

#include "base/clock.h"
#include "base/lock.h"
#include "report/report.h"
#include "runtime/process.h"

#include <stdlib.h>
#include <string.h>
#include <utlist.h>

enum {
    MOST_IN_PARALLEL = 256, /* of an out-of-order queue's launches, to look at in one tick */
    BURST = 64,             /* how many watched launches can be saved up for */
    STRIDE = 16, /* once half of those are spent, one launch in this many may be watched */
};

/* Past a burst, one launch is watched in this many seconds. */
static const double ration = 1e-3;

PROCESS_LOCK(lock);
static struct watch *watches; /* those that have launches */
static struct watched *looked_at;
static atomic_uint_least64_t ticks = 1;

static void forget_watches(void)
{
    watches = NULL;
    looked_at = NULL;
}
AFTER_FORK(forget_watches);

static void watched_free(struct watched *watched)
{
    next.clReleaseEvent(watched->launch.event);
    if (watched->launch.ready)
        next.clReleaseEvent(watched->launch.ready);
    instrumented_drop(watched->launch.program);
    free(watched);
}

/* Takes a launch out of its list, to be freed once the lock is let go. */
static void move(struct watch *watch, struct watched *watched, struct watched **to_free)
{
    if (watch->unended == watched)
        watch->unended = watched->next;
    DL_DELETE(watch->launches, watched);
    if (!watch->launches)
        DL_DELETE(watches, watch);
    if (watched->launch.timer)
        watched->launch.timer->stop(watched);
    watched->dropped = true;
    if (watched != looked_at)
        LL_PREPEND(*to_free, watched);
}

static void free_all(struct watched *list)
{
    struct watched *watched, *following;
    LL_FOREACH_SAFE (list, watched, following)
        watched_free(watched);
}

/* The ticker's thread */

static cl_int state_of(cl_event event)
{
    cl_int state = CL_QUEUED;
    next.clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, NULL);
    return state;
}

static struct watched *first_unended(struct watch *watch)
{
    while (watch->unended && watch->unended->ended)
        watch->unended = watch->unended->next;
    return watch->unended;
}

/* A launch that may be running, and has not been looked at in this tick; or NULL. */
static struct watched *next_to_look_at(uint64_t tick, struct watch **its_watch)
{
    DL_FOREACH (watches, *its_watch) {
        int room = (*its_watch)->out_of_order ? MOST_IN_PARALLEL : 1;
        for (struct watched *watched = first_unended(*its_watch); watched && room;
             watched = watched->next) {
            if (!watched->ended && watched->tick != tick)
                return watched;
            room -= !watched->ended;
        }
    }
    return NULL;
}

/* Whether no earlier launch of any queue can be keeping the device from this one. */
static bool is_oldest(const struct watched *watched)
{
    struct watch *watch;
    DL_FOREACH (watches, watch) {
        const struct watched *first = first_unended(watch);
        if (first && first->launch.number < watched->launch.number)
            return false;
    }
    return true;
}

/* This lets go of the lock meanwhile (quirks.h: LOCKED EVENT). */
static void look_at(const struct watch *watch, struct watched *watched, double elapsed)
{
    const struct watched_launch *launch = &watched->launch;
    const struct timer *timer = launch->timer;
    bool trusts_running = !watch->running_is_wrong;
    looked_at = watched;
    pthread_mutex_unlock(&lock);
    cl_int state = state_of(launch->event);
    bool is_ready = launch->ready && state_of(launch->ready) == CL_COMPLETE;
    pthread_mutex_lock(&lock);
    if (!watched->dropped && !(watched->ended = state <= CL_COMPLETE)) {
        watched->seconds += elapsed;
        if (!watched->started &&
            ((state == CL_RUNNING && trusts_running) || (timer && timer->sees_running(launch)) ||
             (is_ready && is_oldest(watched)))) {
            watched->started = true;
            watched->seconds = 0;
        }
        if (launch->nanoseconds && (watched->started || watch->hides_start))
            *launch->nanoseconds += (uint64_t)(elapsed * 1e9);
    }
    if (timer && watched->ended)
        timer->stop(watched);
    while (timer && !watched->ended && !watched->dropped && timer->tick(watched)) {
        pthread_mutex_unlock(&lock);
        struct fault fault = timer->fault(launch);
        report(&fault);
        pthread_mutex_lock(&lock);
    }
    looked_at = NULL;
    if (watched->dropped) {
        pthread_mutex_unlock(&lock);
        watched_free(watched);
        pthread_mutex_lock(&lock);
    }
}

void watch_tick(double elapsed)
{
    const uint64_t tick = ++ticks;
    struct watch *watch;
    pthread_mutex_lock(&lock);
    for (struct watched *watched;
         !threads_must_stop && (watched = next_to_look_at(tick, &watch));) {
        /* The time since the last tick is not this launch's if it was not next in its queue. */
        double own = watched->tick + 1 == tick ? elapsed : 0;
        watched->tick = tick;
        look_at(watch, watched, own);
    }
    pthread_mutex_unlock(&lock);
}

bool watch_is_idle(void)
{
    pthread_mutex_lock(&lock);
    bool is_idle = !watches;
    pthread_mutex_unlock(&lock);
    return is_idle;
}

void watch_each_running(void (*visit)(const struct watched *watched, void *data), void *data)
{
    const struct watch *watch;
    const struct watched *watched;
    pthread_mutex_lock(&lock);
    for (int started = 1; started >= 0; started--)
        DL_FOREACH (watches, watch)
            DL_FOREACH (watch->launches, watched)
                if (watched->tick == ticks && !watched->ended && watched->started == started)
                    visit(watched, data);
    pthread_mutex_unlock(&lock);
}

/* The host's threads */

bool watch_wants_launch(struct watch *watch, uint64_t ended)
{
    /* Even the clock is too dear for each launch. After a wait, or a tick, the stream may have
     * paused. Both counts only rise, so their sum shows either. */
    const uint64_t period = ended + ticks;
    if (watch->skips && watch->period == period) {
        watch->skips--;
        return false;
    }
    double time = clock_seconds(), earliest = time - BURST * ration;
    bool is_paid_for = watch->paid_until <= time;
    if (is_paid_for)
        watch->paid_until = (watch->paid_until > earliest ? watch->paid_until : earliest) + ration;
    watch->skips = watch->paid_until > (earliest + time) / 2 ? STRIDE - 1 : 0;
    watch->period = period;
    return is_paid_for;
}

static struct watched *watched_new(const struct watched_launch *launch)
{
    size_t size = launch->timer ? launch->timer->size : sizeof(struct watched);
    size_t name_size = strlen(launch->kernel) + 1;
    struct watched *watched = calloc(1, size + name_size);
    if (!watched)
        return NULL;
    watched->launch = *launch;
    watched->launch.kernel = memcpy((char *)watched + size, launch->kernel, name_size);
    instrumented_hold(launch->program);
    next.clRetainEvent(launch->event);
    if (launch->ready)
        next.clRetainEvent(launch->ready);
    return watched;
}

bool watch_add(struct watch *watch, const struct watched_launch *launch)
{
    struct watched *watched = watched_new(launch), *to_free = NULL;
    pthread_mutex_lock(&lock);
    /* A host that never waits must not pile up events. */
    while (watch->launches && watch->launches->ended && !watch->launches->awaits_log)
        move(watch, watch->launches, &to_free);
    if (watched) {
        watched->unwatched = launch->index - watch->last_index - 1;
        watch->last_index = launch->index;
        if (!watch->launches)
            DL_APPEND(watches, watch);
        DL_APPEND(watch->launches, watched);
        if (!watch->unended)
            watch->unended = watched;
    }
    pthread_mutex_unlock(&lock);
    free_all(to_free);
    return watched;
}

void watch_forget(struct watch *watch, uint64_t ended, const struct log *log, struct batch *batch)
{
    struct watched *watched, *following, *to_free = NULL;
    pthread_mutex_lock(&lock);
    DL_FOREACH_SAFE (watch->launches, watched, following) {
        const struct watched_launch *launch = &watched->launch;
        if (launch->index > (log ? log->last : ended) && !watched->ended)
            break;
        if (log ? launch->log != log : batch && watched->awaits_log)
            continue;
        if (batch && watched->awaits_log && !batch_has_record(batch, launch->timer->kind))
            batch_add(batch, launch->timer->fault(launch));
        move(watch, watched, &to_free);
    }
    if (ended > watch->last_index)
        watch->last_index = ended;
    pthread_mutex_unlock(&lock);
    free_all(to_free);
    if (batch && watch->has_lost_timer && atomic_exchange(&watch->has_lost_timer, false)) {
        struct fault fault = fault_new(KIND_UNCHECKED, "", NULL, "");
        fault_say(&fault, "a launch ran with no timeout, for lack of memory or of a thread");
        batch_add(batch, fault);
    }
}
