#include "runtime/collect/deadline.h"

#include "base/thread.h"
#include "report/report.h"
#include "runtime/collect/peek.h"
#include "runtime/collect/timeout.h"
#include "runtime/process.h"

#include <stdlib.h>
#include <unistd.h>
#include <utlist.h>

/* Time is counted in ticks, so that it stands still while a debugger has stopped the process. */
enum { TICK_MICROSECONDS = 50000 };

/* How many seconds a launch may outlast its timeout: one that cannot be told to stop, and one that
 * can. The second also gets the timeout again, since its remaining work-items still have to run. */
static const double grace_if_deaf = 1, grace_if_told = 5;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct watched *overdue;
static bool has_thread;
static atomic_bool stopped;

/* exit() would run the driver's handlers, which may wait for the kernel. */
static void end_process(const struct watched *watched)
{
    /* One with no log was reported at its timeout. */
    if (watched->launch.log) {
        struct fault fault = timeout_fault(watched);
        report(&fault);
    }
    peek_at_logs();
    report_remark("kernel %s cannot be stopped, so the process ends here", watched->name);
    if (!ftrylockfile(stdout))
        fflush(stdout);
    _exit(options.error_exitcode > 0 ? options.error_exitcode : EXIT_FAILURE);
}

static void *count_down(void *unused)
{
    must_not_block++;
    for (bool goes_on = true; goes_on;) {
        usleep(TICK_MICROSECONDS);
        pthread_mutex_lock(&lock);
        for (struct watched *watched = overdue; watched; watched = watched->deadline.next)
            if ((watched->deadline.seconds_left -= TICK_MICROSECONDS * 1e-6) < 0 && !stopped)
                end_process(watched);
        goes_on = has_thread = overdue && !stopped;
        pthread_mutex_unlock(&lock);
    }
    return unused;
}

void deadline_set(struct watched *watched)
{
    if (watched->deadline.is_set)
        return;
    pthread_mutex_lock(&lock);
    if (has_thread || (has_thread = thread_start(NULL, count_down, NULL))) {
        watched->deadline.is_set = true;
        watched->deadline.seconds_left =
            watched->launch.log ? grace_if_told + options.timeout : grace_if_deaf;
        LL_PREPEND2(overdue, watched, deadline.next);
    }
    pthread_mutex_unlock(&lock);
}

void deadline_lift(struct watched *watched)
{
    if (!watched->deadline.is_set)
        return;
    pthread_mutex_lock(&lock);
    watched->deadline.is_set = false;
    LL_DELETE2(overdue, watched, deadline.next);
    pthread_mutex_unlock(&lock);
}

void deadlines_stop(void)
{
    stopped = true;
}

void deadlines_reset(void)
{
    pthread_mutex_init(&lock, NULL);
    overdue = NULL;
    has_thread = false;
}
