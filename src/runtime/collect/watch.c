#include "runtime/collect/watch.h"

#include "base/clock.h"
#include "base/thread.h"
#include "report/report.h"
#include "runtime/collect/courier.h"
#include "runtime/collect/deadline.h"
#include "runtime/collect/interrupts.h"
#include "runtime/collect/peek.h"
#include "runtime/collect/timeout.h"
#include "runtime/process.h"

#include <stdlib.h>
#include <string.h>

#include <unistd.h>
#include <utlist.h>

enum {
    TICK_MICROSECONDS = 20000,
    IDLE_TICKS = 50,        /* after which the thread ends */
    MOST_IN_PARALLEL = 256, /* of an out-of-order queue's launches, to look at in one tick */
    BURST = 64,             /* how many watched launches can be saved up for */
    STRIDE = 16,    /* once half of those are spent, one launch in this many may be watched */
    MOST_NAMED = 8, /* at an interrupt */
    STOP_PATIENCE_MS = 1000,
};

/* Past a burst, one launch is watched in this many seconds. */
static const double ration = 1e-3;
/* A longer gap between two ticks means that the process was stopped, as by a debugger. */
static const double longest_tick = 0.5;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct watch *watches; /* those that have launches */
static struct watched *looked_at;
static bool has_thread;
static atomic_bool stopped, working;
static atomic_uint_least64_t ticks = 1;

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
    deadline_lift(watched);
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

/* The thread */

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
    bool trusts_running = !watch->running_is_wrong;
    looked_at = watched;
    pthread_mutex_unlock(&lock);
    cl_int state = state_of(launch->event);
    bool is_ready = launch->ready && state_of(launch->ready) == CL_COMPLETE;
    pthread_mutex_lock(&lock);
    bool reports = false;
    if (!watched->dropped && !(watched->ended = state <= CL_COMPLETE)) {
        watched->seconds += elapsed;
        if (!watched->started &&
            ((state == CL_RUNNING && trusts_running) || timeout_sees_running(launch) ||
             (is_ready && is_oldest(watched)))) {
            watched->started = true;
            watched->seconds = 0;
        }
        if (launch->nanoseconds && (watched->started || watch->hides_start))
            *launch->nanoseconds += (uint64_t)(elapsed * 1e9);
        reports = timeout_advance(watched);
    }
    if (reports) {
        pthread_mutex_unlock(&lock);
        struct fault fault = timeout_fault(watched);
        report(&fault);
        pthread_mutex_lock(&lock);
    }
    if (watched->ended)
        deadline_lift(watched);
    else if (watched->stage == STAGE_STOPPED && !watched->dropped)
        deadline_set(watched);
    looked_at = NULL;
    if (watched->dropped) {
        pthread_mutex_unlock(&lock);
        watched_free(watched);
        pthread_mutex_lock(&lock);
    }
}

static void look_at_all(uint64_t tick, double elapsed)
{
    struct watch *watch;
    pthread_mutex_lock(&lock);
    for (struct watched *watched; !stopped && (watched = next_to_look_at(tick, &watch));) {
        /* The time since the last tick is not this launch's if it was not next in its queue. */
        double own = watched->tick + 1 == tick ? elapsed : 0;
        watched->tick = tick;
        look_at(watch, watched, own);
    }
    pthread_mutex_unlock(&lock);
}

static void answer_interrupt(int signal, uint64_t tick)
{
    char *lines[MOST_NAMED];
    size_t count = 0;
    const struct watch *watch;
    const struct watched *watched;
    pthread_mutex_lock(&lock);
    for (int started = 1; started >= 0; started--)
        DL_FOREACH (watches, watch)
            DL_FOREACH (watch->launches, watched)
                if (watched->tick == tick && !watched->ended && watched->started == started &&
                    count < MOST_NAMED)
                    lines[count++] = interrupts_describe(signal, watched);
    pthread_mutex_unlock(&lock);
    for (size_t i = 0; i < count; i++) {
        report_remark("%s", lines[i] ? lines[i] : "a kernel was running");
        free(lines[i]);
    }
    peek_at_logs();
}

static void *watch_until_idle(void *unused)
{
    must_not_block++;
    double before = clock_seconds();
    for (int idle = 0;;) {
        usleep(TICK_MICROSECONDS);
        double time = clock_seconds();
        struct interrupt interrupt = interrupts_take(time);
        working = true;
        uint64_t tick = ++ticks;
        look_at_all(tick, time - before < longest_tick ? time - before : longest_tick);
        if (interrupt.signal && !stopped)
            answer_interrupt(interrupt.signal, tick);
        working = false;
        interrupts_answered(interrupt);
        before = time;
        pthread_mutex_lock(&lock);
        idle = watches ? 0 : idle + 1;
        bool ends = stopped || idle >= IDLE_TICKS;
        if (ends)
            interrupts_listen(has_thread = false);
        pthread_mutex_unlock(&lock);
        if (ends)
            return unused;
    }
}

/* The host's threads */

/* Only its log can tell whether a loop has reported a launch that was ordered to stop. */
static bool awaits_log(const struct watched *watched)
{
    return watched->stage == STAGE_STOPPED && watched->launch.log;
}

bool watch_wants_launch(struct watch *watch, uint64_t ended)
{
    if (options.timeout)
        return true;
    /* Even the clock is too dear for each launch. After a wait, or a tick of the thread, the
     * stream may have paused. Both counts only rise, so their sum shows either. */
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
    size_t size = strlen(launch->kernel) + 1;
    struct watched *watched = calloc(1, sizeof *watched + size);
    if (!watched)
        return NULL;
    watched->launch = *launch;
    watched->launch.kernel = memcpy(watched->name, launch->kernel, size);
    instrumented_hold(launch->program);
    next.clRetainEvent(launch->event);
    if (launch->ready)
        next.clRetainEvent(launch->ready);
    return watched;
}

void watch_add(struct watch *watch, const struct watched_launch *launch)
{
    struct watched *watched = watched_new(launch), *to_free = NULL;
    pthread_mutex_lock(&lock);
    /* A host that never waits must not pile up events. */
    while (watch->launches && watch->launches->ended && !awaits_log(watch->launches))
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
    if (!has_thread && !stopped && (has_thread = thread_start(NULL, watch_until_idle, NULL)))
        interrupts_listen(true);
    watch->lost |= launch->has_timeout && !(watched && has_thread);
    pthread_mutex_unlock(&lock);
    free_all(to_free);
}

void watch_forget(struct watch *watch, uint64_t ended, const struct log *log, struct batch *batch)
{
    struct watched *watched, *following, *to_free = NULL;
    bool has_hang = log && batch && batch_has(batch, KIND_HANG);
    pthread_mutex_lock(&lock);
    DL_FOREACH_SAFE (watch->launches, watched, following) {
        const struct watched_launch *launch = &watched->launch;
        if (launch->index > (log ? log->last : ended) && !watched->ended)
            break;
        if (log ? launch->log != log : batch && awaits_log(watched))
            continue;
        if (batch && awaits_log(watched) && !has_hang)
            batch_add(batch, timeout_fault(watched));
        move(watch, watched, &to_free);
    }
    if (ended > watch->last_index)
        watch->last_index = ended;
    if (batch && watch->lost)
        batch_add(batch, timeout_lost());
    watch->lost &= !batch;
    pthread_mutex_unlock(&lock);
    free_all(to_free);
}

void watch_stop(void)
{
    stopped = true;
    deadlines_stop();
    interrupts_listen(false);
    for (int waited = 0; (working || courier_is_busy()) && waited < STOP_PATIENCE_MS; waited++)
        usleep(1000);
}

void watch_reset(void)
{
    pthread_mutex_init(&lock, NULL);
    watches = NULL;
    looked_at = NULL;
    has_thread = false;
    working = false;
    courier_reset();
    deadlines_reset();
    interrupts_reset();
}
