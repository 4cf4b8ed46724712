#include "base/thread.h"

#include <signal.h>

bool thread_start(pthread_t *thread, void *(*run)(void *), void *argument)
{
    sigset_t all, before;
    pthread_t detached;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    bool started = !pthread_create(thread ? thread : &detached, NULL, run, argument);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (started && !thread)
        pthread_detach(detached);
    return started;
}
