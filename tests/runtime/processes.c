/* Hosts that fork, or that exit with work in flight. */
#include "rig.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* A driver's own exit handlers may wait for threads that the child does not have. This one
 * runs before them, and after the main thread's destructors, which is where we collect. */
static void leave_at_once(void)
{
    _exit(0);
}

/* Returns the child's status. */
static int fork_and_exit(void)
{
    int status = -1;
    pid_t child = fork();
    if (!child) {
        alarm(10);
        atexit(leave_at_once);
        exit(0);
    }
    waitpid(child, &status, 0);
    return status;
}

static atomic_bool has_forked;

static void *keep_failing(void *data)
{
    const struct rig *rig = data;
    while (!has_forked) {
        launch(rig, rig->host.queue, BAD, NULL, NULL);
        CHECK(clFinish(rig->host.queue));
    }
    return NULL;
}

static void fork_beside_thread(struct rig *rig)
{
    const char *description = "children exit while another thread launches and reports";
    pthread_t thread;
    int status = 0;
    if (!needs_threads(&rig->host, description) || pthread_create(&thread, NULL, keep_failing, rig))
        return;
    for (int i = 0; i < 40 && !status; i++)
        status = fork_and_exit();
    has_forked = true;
    pthread_join(thread, NULL);
    expect(description, status, 0);
}

void scene_fork(struct rig *rig, const char *word)
{
    (void)word;
    launch(rig, rig->host.queue, GOOD, NULL, NULL);
    CHECK(clFinish(rig->host.queue));
    cl_event gate = MAKE(clCreateUserEvent, rig->host.context);
    launch(rig, rig->host.queue, BAD, gate, NULL);
    expect("a forked child exits", fork_and_exit(), 0);
    expect("and says nothing of its parent's launches", news("assert") + news("unchecked"), 0);
    CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
    CHECK(clFinish(rig->host.queue));
    expect("which the parent reports", news("assert"), 1);
    CHECK(clReleaseEvent(gate));
    fork_beside_thread(rig);
}

static void *launch_bad(void *data)
{
    const struct rig *rig = data;
    launch(rig, rig->host.queue, BAD, NULL, NULL);
    return NULL;
}

static void *keep_launching(void *data)
{
    const struct rig *rig = data;
    for (;; usleep(1000))
        launch(rig, rig->host.queue, GOOD, NULL, NULL);
    return NULL;
}

/* The word is the number of the signal to die of, with three launches in flight. */
void scene_crash(struct rig *rig, const char *word)
{
    int number = (int)strtol(word, NULL, 10);
    launch(rig, rig->host.queue, GOOD, NULL, NULL);
    CHECK(clFinish(rig->host.queue));
    for (int i = 0; i < 3; i++)
        launch(rig, rig->host.queue, GOOD, NULL, NULL);
    signal(number, SIG_DFL);
    raise(number);
}

/* The word is "main", "thread", "gate" or "busy". */
void scene_exit(struct rig *rig, const char *word)
{
    /* A driver that compiles at the first launch could otherwise outlast our patience. */
    launch(rig, rig->host.queue, GOOD, NULL, NULL);
    CHECK(clFinish(rig->host.queue));
    pthread_t thread;
    if (strcmp(word, "thread") != 0 || pthread_create(&thread, NULL, launch_bad, rig))
        launch_bad(rig);
    else
        pthread_join(thread, NULL);
    if (!strcmp(word, "gate"))
        launch(rig, new_queue(&rig->host, 0), BAD, MAKE(clCreateUserEvent, rig->host.context),
               NULL);
    /* A driver's own exit handlers need not survive a thread that is still using it. */
    bool busy = !strcmp(word, "busy") && needs_threads(&rig->host, "a busy thread");
    if (busy && !pthread_create(&thread, NULL, keep_launching, rig))
        atexit(leave_at_once);
    puts("end");
    fflush(stdout);
    exit(0);
}
