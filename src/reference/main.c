/* classert-reference LIBRARY OPTIONS: the worker of protocol.h. Its standard input is the socket,
 * and its standard output is the file for data.
 *
 *   host ──> starter ──> keeper ──> worker
 *
 * The starter exits at once, so that a host which waits for all its children does not wait for us.
 * The keeper tells the host how the worker died, and kills it when the host closes the socket. */
#include "base/messages.h"
#include "reference/protocol.h"
#include "report/tally.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

/* Nothing of the host's may stay open here, or whoever reads its pipes would wait for us. */
static void leave_host(void)
{
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    signal(SIGCHLD, SIG_DFL);
    setsid();
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    dup2(STDIN_FILENO, REFERENCE_CHANNEL);
    dup2(STDOUT_FILENO, REFERENCE_DATA);
    const int nothing = open("/dev/null", O_RDWR);
    dup2(nothing, STDIN_FILENO);
    dup2(nothing, STDOUT_FILENO);
    closefrom(REFERENCE_DATA + 1);
    fcntl(REFERENCE_CHANNEL, F_SETFD, FD_CLOEXEC);
    fcntl(REFERENCE_DATA, F_SETFD, FD_CLOEXEC);
}

static void work(const char *path, const char *options)
{
    unsetenv(TALLY_VARIABLE);
    setenv("CLASSERT_OPTIONS", options, 1);
    void *library = dlopen(path, RTLD_NOW);
    void (*serve)(void) = library ? dlsym(library, REFERENCE_SYMBOL) : NULL;
    if (serve)
        serve();
    else
        message_send(REFERENCE_CHANNEL, &launch_reply_schema,
                     &(struct launch_reply){.news = NEWS_CANNOT, .words = dlerror()});
}

/* `life` is a pipe that only the worker can write to. */
static void keep(pid_t worker, int life)
{
    struct pollfd ends[] = {{.fd = REFERENCE_CHANNEL, .events = POLLRDHUP}, {.fd = life}};
    int status = 0;
    TEMP_FAILURE_RETRY(poll(ends, 2, -1));
    if (ends[0].revents)
        kill(worker, SIGKILL);
    waitpid(worker, &status, 0);
    message_send(REFERENCE_CHANNEL, &launch_reply_schema,
                 &(struct launch_reply){.news = NEWS_DIED,
                                        .signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0});
}

int main(int count, char **words)
{
    int life[2];
    if (count != 3) {
        fputs("classert-reference is only for the library to start\n", stderr);
        return EXIT_FAILURE;
    }
    if (fork())
        _exit(EXIT_SUCCESS);
    leave_host();
    const pid_t worker = pipe2(life, O_CLOEXEC) ? -1 : fork();
    if (!worker)
        work(words[1], words[2]);
    else if (worker > 0 && !close(life[1]))
        keep(worker, life[0]);
    _exit(EXIT_SUCCESS);
}
