#include "runtime/prepare/slow.h"

#include "base/text.h"
#include "base/thread.h"
#include "report/output.h"
#include "runtime/quirks.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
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
    sem_init(&watch->ended, 0, 0);
    watch->running = thread_start(&watch->thread, wait_and_say, watch);
}

void slow_watch_end(struct slow_watch *watch)
{
    if (!watch->running)
        return;
    sem_post(&watch->ended);
    pthread_join(watch->thread, NULL);
    sem_destroy(&watch->ended);
}

bool slow_watches_launches(cl_device_id device)
{
    return isatty(STDERR_FILENO) && device_has_quirk(device, QUIRK_BUILDS_AT_LAUNCH);
}

/* A launch has two callbacks, which may come in either order. The second frees this. */
struct launch_watch {
    pthread_mutex_t lock;
    bool one_has_come;
    struct slow_watch watch;
    char names[]; /* the kernel's and then the file's */
};

static void arrive(struct launch_watch *launch, bool submitted)
{
    pthread_mutex_lock(&launch->lock);
    bool second = launch->one_has_come;
    launch->one_has_come = true;
    if (submitted && !second)
        slow_watch_begin(&launch->watch, launch->names, strchr(launch->names, 0) + 1);
    pthread_mutex_unlock(&launch->lock);
    if (!second)
        return;
    slow_watch_end(&launch->watch);
    pthread_mutex_destroy(&launch->lock);
    free(launch);
}

static void CL_CALLBACK on_submitted(cl_event event, cl_int status, void *launch)
{
    (void)event;
    arrive(launch, status >= CL_COMPLETE);
}

static void CL_CALLBACK on_running(cl_event event, cl_int status, void *launch)
{
    (void)event;
    (void)status;
    arrive(launch, false);
}

void slow_watch_launch(cl_event event, const char *kernel, const char *file)
{
    size_t kernel_size = strlen(kernel) + 1, file_size = strlen(file) + 1;
    struct launch_watch *launch = calloc(1, sizeof *launch + kernel_size + file_size);
    if (!launch)
        return;
    launch->lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    memcpy(mempcpy(launch->names, kernel, kernel_size), file, file_size);
    if (next.clSetEventCallback(event, CL_SUBMITTED, on_submitted, launch))
        free(launch);
    else if (next.clSetEventCallback(event, CL_RUNNING, on_running, launch))
        arrive(launch, false);
}
