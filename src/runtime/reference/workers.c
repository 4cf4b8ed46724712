#include "runtime/reference/workers.h"

#include "base/child.h"
#include "base/files.h"
#include "base/install.h"
#include "base/lock.h"

#include <errno.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>
#include <utlist.h>

/* A worker that has built this many is replaced, which frees them. */
enum { MOST_PROGRAMS = 256 };

PROCESS_LOCK(lock);
static struct reference_worker *idle;

/* A host may close descriptors that it does not know, and then get their numbers for its own. */
static bool is_still_ours(const struct reference_worker *worker)
{
    struct stat about;
    return !fstat(worker->data, &about) && about.st_ino == worker->data_file;
}

void workers_end(struct reference_worker *worker)
{
    if (!worker)
        return;
    if (!worker->data_file || is_still_ours(worker)) {
        close(worker->channel);
        close(worker->data);
        close(worker->errors);
    }
    set_free(&worker->programs);
    free(worker);
}

static void forget_workers(void)
{
    struct reference_worker *worker, *following;
    LL_FOREACH_SAFE (idle, worker, following)
        workers_end(worker);
    idle = NULL;
}
AFTER_FORK(forget_workers);

static bool start(struct reference_worker *worker, const char *own_options)
{
    char options[128];
    snprintf(options, sizeof options, "--log=/dev/null %s", own_options ? own_options : "");
    char *command[] = {(char *)install_path(INSTALLED_REFERENCE),
                       (char *)install_path(INSTALLED_LIBRARY), options, NULL};
    int ends[] = {-1, -1};
    struct stat about;
    pid_t starter;
    socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends);
    worker->channel = file_lift(ends[0]);
    worker->data = file_in_memory("", 0);
    worker->errors = file_in_memory("", 0);
    const int streams[] = {file_lift(ends[1]), worker->data, worker->errors};
    const bool has_started = worker->channel >= 0 && !fstat(worker->data, &about) &&
                             child_spawn(&starter, command, streams, true);
    const int cause = errno;
    close(streams[0]);
    if (has_started) {
        worker->data_file = about.st_ino;
        TEMP_FAILURE_RETRY(waitpid(starter, NULL, 0));
    }
    errno = cause;
    return has_started;
}

static struct reference_worker *take_idle(const char *choice)
{
    struct reference_worker *worker;
    pthread_mutex_lock(&lock);
    LL_SEARCH_SCALAR(idle, worker, choice, choice);
    if (worker)
        LL_DELETE(idle, worker);
    pthread_mutex_unlock(&lock);
    /* An idle worker says nothing, unless it has died. */
    if (!worker || (is_still_ours(worker) &&
                    !poll(&(struct pollfd){.fd = worker->channel, .events = POLLIN}, 1, 0)))
        return worker;
    workers_end(worker);
    return NULL;
}

struct reference_worker *workers_take(const char *choice, const char *options)
{
    struct reference_worker *worker = options ? NULL : take_idle(choice);
    if (worker || !(worker = calloc(1, sizeof *worker)))
        return worker;
    worker->choice = choice;
    if (start(worker, options))
        return worker;
    const int cause = errno;
    workers_end(worker);
    errno = cause;
    return NULL;
}

void workers_give_back(struct reference_worker *worker)
{
    if (!worker || HASH_COUNT(worker->programs) >= MOST_PROGRAMS || ftruncate(worker->data, 0) ||
        ftruncate(worker->errors, 0) || lseek(worker->errors, 0, SEEK_SET)) {
        workers_end(worker);
        return;
    }
    pthread_mutex_lock(&lock);
    LL_PREPEND(idle, worker);
    pthread_mutex_unlock(&lock);
}
