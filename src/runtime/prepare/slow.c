#include "runtime/prepare/slow.h"

#include "base/text.h"
#include "report/output.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

enum { PATIENCE_SECONDS = 3 };

static void say(const struct slow_watch *watch)
{
    char *line;
    size_t size;
    FILE *out = open_memstream(&line, &size);
    if (!out)
        return;
    fputs("classert: the driver is still building the instrumented twin of ", out);
    if (watch->kernel) {
        text_put(out, watch->kernel);
        fputs(", in ", out);
    }
    text_put(out, watch->file);
    /* The line is for the terminal, so the options, which may name a log, are left out. */
    static const struct options no_log;
    if (text_close(out, &line, fputc('\n', out) != EOF))
        output_text(&no_log, line, size);
    free(line);
}

static void *wait_and_say(void *argument)
{
    struct slow_watch *watch = argument;
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_sec += PATIENCE_SECONDS;
    int failed;
    while ((failed = sem_timedwait(&watch->ended, &deadline)) && errno == EINTR)
        continue;
    if (failed)
        say(watch);
    return NULL;
}

void slow_watch_begin(struct slow_watch *watch, const char *kernel, const char *file)
{
    *watch = (struct slow_watch){.kernel = kernel, .file = file};
    if (!isatty(STDERR_FILENO))
        return;
    /* The host's signals must go to its own threads. */
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    sem_init(&watch->ended, 0, 0);
    watch->running = !pthread_create(&watch->thread, NULL, wait_and_say, watch);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

void slow_watch_end(struct slow_watch *watch)
{
    if (!watch->running)
        return;
    sem_post(&watch->ended);
    pthread_join(watch->thread, NULL);
    sem_destroy(&watch->ended);
}
