#include "runtime/collect/ticker.h"

#include "base/clock.h"
#include "base/lock.h"
#include "base/thread.h"
#include "runtime/collect/interrupts.h"
#include "runtime/collect/watch.h"
#include "runtime/process.h"

#include <unistd.h>

enum { TICK_MICROSECONDS = 20000, IDLE_TICKS = 50 };

/* A longer gap between two ticks means that the process was stopped, as by a debugger. */
static const double longest_tick = 0.5;

PROCESS_LOCK(lock);
static bool has_thread;

static void forget_thread(void)
{
    has_thread = false;
}
AFTER_FORK(forget_thread);

static void *tick_until_idle(void *unused)
{
    must_not_block++;
    double before = clock_seconds();
    for (int idle = 0;;) {
        usleep(TICK_MICROSECONDS);
        double time = clock_seconds();
        unfinished_jobs++;
        watch_tick(time - before < longest_tick ? time - before : longest_tick);
        interrupts_answer(time);
        unfinished_jobs--;
        before = time;
        pthread_mutex_lock(&lock);
        idle = watch_is_idle() ? idle + 1 : 0;
        bool ends = threads_must_stop || idle >= IDLE_TICKS;
        if (ends)
            interrupts_listen(has_thread = false);
        pthread_mutex_unlock(&lock);
        if (ends)
            return unused;
    }
}

bool ticker_wake(void)
{
    pthread_mutex_lock(&lock);
    if (!has_thread && !threads_must_stop &&
        (has_thread = thread_start(NULL, tick_until_idle, NULL)))
        interrupts_listen(true);
    bool runs = has_thread;
    pthread_mutex_unlock(&lock);
    return runs;
}
