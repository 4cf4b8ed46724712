#include "tester/workers.h"

#include "base/files.h"
#include "tester/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

/* In seconds. The library should have cut a launch short long before its worker is killed, but
 * some drivers compile at the first launch. */
enum { LAUNCH_GRACE = 10, PATIENCE_FOR_BUILDS = 600, PATIENCE_AT_EXIT = 20 };

/* The descriptors are first moved out of the way of those that they will become. */
static void become_worker(const struct worker *worker, int channel)
{
    const int from[] = {worker->output, worker->output, channel};
    int moved[3];
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    for (int i = 0; i < 3; i++)
        moved[i] = fcntl(from[i], F_DUPFD_CLOEXEC, WORKER_CHANNEL + 1);
    for (int i = 0; i < 3; i++)
        dup2(moved[i], STDOUT_FILENO + i);
    setenv("CLASSERT_OPTIONS", worker->options, 1);
    execl("/proc/self/exe", "classert", WORKER_COMMAND, (char *)NULL);
    perror("classert: cannot start a worker");
    _exit(EXIT_FAILURE);
}

static bool start(struct worker *worker)
{
    int ends[2];
    if (!worker->output) {
        worker->output = file_in_memory("", 0);
        fcntl(worker->output, F_SETFL, O_APPEND);
    }
    if (worker->output < 0 || socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends))
        return false;
    pid_t child = fork();
    if (!child)
        become_worker(worker, ends[1]);
    close(ends[1]);
    if (child < 0) {
        close(ends[0]);
        return false;
    }
    worker->process = child;
    worker->channel = ends[0];
    return true;
}

/* Returns whether the worker has spoken or ended in that time. 0 is no limit. */
static bool await(const struct worker *worker, double seconds)
{
    struct pollfd wanted = {.fd = worker->channel, .events = POLLIN};
    struct timespec limit = {.tv_sec = (time_t)seconds + 1};
    return TEMP_FAILURE_RETRY(ppoll(&wanted, 1, seconds ? &limit : NULL, NULL));
}

const char *worker_stop(struct worker *worker, struct pool *pool)
{
    int status = 0;
    if (!worker->process)
        return NULL;
    shutdown(worker->channel, SHUT_WR);
    if (!await(worker, PATIENCE_AT_EXIT))
        kill(worker->process, SIGKILL);
    TEMP_FAILURE_RETRY(waitpid(worker->process, &status, 0));
    close(worker->channel);
    worker->process = 0;
    if (WIFSIGNALED(status))
        return pooled_format(pool, "crashed with SIG%s: %s", sigabbrev_np(WTERMSIG(status)),
                             strsignal(WTERMSIG(status)));
    return status ? pooled_format(pool, "exited with status %d", WEXITSTATUS(status)) : NULL;
}

struct reply *worker_ask(struct worker *worker, const struct order *order, struct pool *pool,
                         const char **loss)
{
    if (!worker->process && !start(worker)) {
        *loss = pooled_format(pool, "could not be started: %s", strerror(errno));
        return NULL;
    }
    message_send(worker->channel, &order_schema, order);
    for (bool launched = false;;) {
        double patience = launched ? LAUNCH_GRACE : PATIENCE_FOR_BUILDS;
        double limit = worker->timeout ? 2 * worker->timeout + patience : 0;
        if (!await(worker, limit)) {
            kill(worker->process, SIGKILL);
            worker_stop(worker, pool);
            *loss = pooled_format(pool, "hangs, and was killed after %.0f s (the timeout is %g s)",
                                  limit, worker->timeout);
            return NULL;
        }
        struct reply *reply = message_receive(worker->channel, &reply_schema);
        if (!reply && !(*loss = worker_stop(worker, pool)))
            *loss = "exited";
        if (!reply || reply->news == REPLY_DONE)
            return reply;
        launched = reply->news == REPLY_LAUNCHED;
        schema_drop(reply);
    }
}

const char *worker_output(struct worker *worker, struct pool *pool)
{
    size_t size = 0;
    char *text = worker->output > 0 ? file_read_descriptor(worker->output, &size) : NULL;
    if (!text)
        return "";
    for (char *at = text; (at = memchr(at, 0, size - (size_t)(at - text)));)
        *at = ' ';
    text = must(pool_adopt(pool, text));
    return ftruncate(worker->output, 0) ? strerror(errno) : text;
}

void worker_close(struct worker *worker)
{
    if (worker->output > 0)
        close(worker->output);
}
