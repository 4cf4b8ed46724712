#include "runtime/checks/hang/deadline.h"

#include "base/lock.h"
#include "base/thread.h"
#include "report/report.h"
#include "runtime/collect/peek.h"
#include "runtime/process.h"

#include <stdlib.h>
#include <unistd.h>
#include <utlist.h>

/* Time is counted in ticks, so that it stands still while a debugger has stopped the process. */
enum { TICK_MICROSECONDS = 50000 };

/* How many seconds a launch may outlast its timeout: one that cannot be told to stop, and one that
 * can. The second also gets the timeout again, since its remaining work-items still have to run. */
static const double grace_if_deaf = 1, grace_if_told = 5;

PROCESS_LOCK(lock);
static struct deadline *deadlines;
static bool has_thread;

static void forget_deadlines(void)
{
    deadlines = NULL;
    has_thread = false;
}
AFTER_FORK(forget_deadlines);

/* exit() would run the driver's handlers, which may wait for the kernel. */
static void end_process(const struct watched *watched)
{
    /* One with no log was reported at its timeout. */
    if (watched->launch.log) {
        struct fault fault = watched->launch.timer->fault(&watched->launch);
        report(&fault);
    }
    peek_at_logs();
    report_remark("kernel %s cannot be stopped, so the process ends here", watched->launch.kernel);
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
        for (struct deadline *deadline = deadlines; deadline; deadline = deadline->next)
            if ((deadline->seconds_left -= TICK_MICROSECONDS * 1e-6) < 0 && !threads_must_stop)
                end_process(deadline->watched);
        goes_on = has_thread = deadlines && !threads_must_stop;
        pthread_mutex_unlock(&lock);
    }
    return unused;
}

void deadline_set(struct deadline *deadline, const struct watched *watched)
{
    if (deadline->watched)
        return;
    pthread_mutex_lock(&lock);
    if (has_thread || (has_thread = thread_start(NULL, count_down, NULL))) {
        deadline->watched = watched;
        deadline->seconds_left =
            watched->launch.log ? grace_if_told + options.timeout : grace_if_deaf;
        LL_PREPEND(deadlines, deadline);
    }
    pthread_mutex_unlock(&lock);
}

void deadline_lift(struct deadline *deadline)
{
    if (!deadline->watched)
        return;
    pthread_mutex_lock(&lock);
    deadline->watched = NULL;
    LL_DELETE(deadlines, deadline);
    pthread_mutex_unlock(&lock);
}
