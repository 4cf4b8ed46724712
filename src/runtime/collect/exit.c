#include "runtime/collect/exit.h"

#include "runtime/collect/collect.h"
#include "runtime/objects/registry.h"
#include "runtime/process.h"

#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

enum { EXIT_PATIENCE_MS = 5000 };

static atomic_bool loader_will_call;

/* Without us the host would not wait at all, so an endless kernel must not keep it from exiting. */
void collect_finally(void)
{
    if (must_not_block)
        return;
    for (int waited = 0; collect_any_running(false) && waited < EXIT_PATIENCE_MS; waited++)
        usleep(1000);
    collect_any_running(true);
    collect();
}

void collect_leave_exit_to_loader(void)
{
    loader_will_call = true;
}

static void at_process_exit(void)
{
    if (!loader_will_call)
        collect_finally();
}

static void at_main_thread_exit(void *unused)
{
    (void)unused;
    collect_finally();
}

static void after_fork(void)
{
    registry_reset_lock();
    collect_reset();
}

static void register_handlers(void)
{
    atexit(at_process_exit);
    pthread_atfork(NULL, NULL, after_fork);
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
