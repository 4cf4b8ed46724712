#include "runtime/collect/exit.h"

#include "runtime/collect/background.h"
#include "runtime/collect/collect.h"
#include "runtime/collect/interrupts.h"
#include "runtime/collect/ledger.h"
#include "runtime/process.h"

#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

enum { EXIT_PATIENCE_MS = 5000, JOB_PATIENCE_MS = 1000 };

static void (*_Atomic after_collection)(void);

void collect_call_at_exit(void (*function)(void))
{
    after_collection = function;
}

/* Without us the host would not wait at all. So an endless kernel must not keep it from exiting,
 * and nor must a thread that goes on launching. */
static void collect_in_flight(void)
{
    background_stop();
    if (must_not_block || threads_must_stop)
        return;
    collect_close_logs();
    for (int waited = 0; collect_any_running(false) && waited < EXIT_PATIENCE_MS; waited++)
        usleep(1000);
    collect_any_running(true);
    collect();
    if (after_collection)
        after_collection();
}

void collect_finally(void)
{
    collect_in_flight();
    if (atomic_exchange(&threads_must_stop, true))
        return;
    interrupts_listen(false);
    for (int waited = 0; unfinished_jobs && waited < JOB_PATIENCE_MS; waited++)
        usleep(1000);
    must_not_block++;
    for (struct ledger *ledger = NULL; (ledger = ledger_next(ledger));)
        ledger_leave_tally(ledger);
    must_not_block--;
}

static void at_main_thread_exit(void *unused)
{
    (void)unused;
    collect_in_flight();
}

/* When a launch has ended, the driver has set up all of its compiler. Exit handlers run last to
 * first, so one that is added then runs before that is taken apart. */
static void register_again(void)
{
    atexit(collect_in_flight);
}

static void register_handlers(void)
{
    atexit(collect_finally);
    collect_call_at_first_end(register_again);
}

/* glibc's hook for C++ thread_local objects. */
extern int register_thread_destructor(void (*destructor)(void *), void *object,
                                      void *library) __asm__("__cxa_thread_atexit_impl");

/* exit() runs the calling thread's destructors before any atexit handler. That is before a driver
 * takes its compiler apart, which a launch in flight may still need. */
void collect_at_exit(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    static _Thread_local bool seen;
    if (seen)
        return;
    seen = true;
    pthread_once(&once, register_handlers);
    if (gettid() == getpid())
        register_thread_destructor(at_main_thread_exit, NULL, &once);
}
