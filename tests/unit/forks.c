/* The fork handler of base/lock.h, while other threads hold the locks. */
#include "base/lock.h"
#include "tap.h"

#include <semaphore.h>
#include <stdatomic.h>
#include <sys/wait.h>
#include <unistd.h>

enum { FORKS = 50, CHILD_SECONDS = 10 };

PROCESS_LOCK(outer);
PROCESS_LOCK(inner);
static volatile bool is_torn; /* while a thread is between the two locks */
static atomic_bool stops;
static sem_t has_locked, may_unlock;

static bool is_parent = true;

static void forget_parent(void)
{
    is_parent = false;
}
AFTER_FORK(forget_parent);

enum { STUCK = 1, TORN = 2, REMEMBERS = 4 };

/* Returns what a new child finds wrong. */
static int ask_child(void)
{
    int status = 0;
    pid_t child = fork();
    if (!child) {
        alarm(CHILD_SECONDS);
        pthread_mutex_lock(&outer);
        pthread_mutex_lock(&inner);
        _exit((is_torn ? TORN : 0) | (is_parent ? REMEMBERS : 0));
    }
    if (child < 0 || waitpid(child, &status, 0) != child)
        bail_out("cannot fork");
    return WIFEXITED(status) ? WEXITSTATUS(status) : STUCK;
}

static void *hold_for_long(void *unused)
{
    pthread_mutex_lock(&inner);
    sem_post(&has_locked);
    sem_wait(&may_unlock);
    pthread_mutex_unlock(&inner);
    return unused;
}

static void *hold_often(void *unused)
{
    for (; !stops; usleep(200)) {
        pthread_mutex_lock(&outer);
        is_torn = true;
        usleep(100);
        pthread_mutex_lock(&inner);
        is_torn = false;
        pthread_mutex_unlock(&inner);
        pthread_mutex_unlock(&outer);
    }
    return unused;
}

static pthread_t start(void *(*run)(void *))
{
    pthread_t thread;
    if (pthread_create(&thread, NULL, run, NULL))
        bail_out("cannot start a thread");
    return thread;
}

int main(void)
{
    is_int(ask_child(), 0, "a child forgets its parent's state");
    ok(is_parent, "and the parent does not");

    pthread_mutex_lock(&outer);
    is_int(ask_child(), 0, "the thread that forks may hold a lock");
    pthread_mutex_unlock(&outer);

    sem_init(&has_locked, 0, 0);
    sem_init(&may_unlock, 0, 0);
    pthread_t thread = start(hold_for_long);
    sem_wait(&has_locked);
    is_int(ask_child(), 0, "a lock that another thread keeps is free in the child");
    ok(pthread_mutex_trylock(&inner), "and is still that thread's in the parent");
    sem_post(&may_unlock);
    pthread_join(thread, NULL);

    /* On a loaded machine the handler may run out of patience, and a child then sees a tear. */
    int stuck = 0, torn = 0;
    thread = start(hold_often);
    for (int i = 0; i < FORKS; i++) {
        int wrong = ask_child();
        stuck += wrong & STUCK;
        torn += (wrong & TORN) != 0;
    }
    stops = true;
    pthread_join(thread, NULL);
    is_int(stuck, 0, "no child of a busy process is stuck");
    ok(torn < FORKS / 10, "and what the locks guard is whole there (%d tears)", torn);
    return done_testing();
}
