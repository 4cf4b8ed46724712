#include "report/debugger.h"

#include "base/files.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>

static bool is_traced(void)
{
    static const char field[] = "\nTracerPid:";
    char *status = file_read("/proc/thread-self/status", NULL);
    const char *tracer = status ? strstr(status, field) : NULL;
    bool traced = tracer && strtol(tracer + sizeof field - 1, NULL, 10);
    free(status);
    return traced;
}

/* A debugger keeps SIGTRAP to itself, so the program goes on when it is told to. */
void debugger_stop(void)
{
    sigset_t trap, before;
    if (!is_traced())
        return;
    sigemptyset(&trap);
    sigaddset(&trap, SIGTRAP);
    pthread_sigmask(SIG_UNBLOCK, &trap, &before);
    raise(SIGTRAP);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}
