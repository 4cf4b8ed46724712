/* Locks, and what becomes of them at a fork.
 *
 * A child has none of its parent's other threads, so a lock that one of them held would never be
 * released there. Every process-wide lock is therefore declared with PROCESS_LOCK, which enrols it
 * with the one fork handler; tests/unit/structure.test refuses any other static mutex. The handler
 * takes all these locks before the fork, so that what they guard is whole in the child. It waits
 * only a moment for them, since the host's handler may run under one for as long as it likes. */
#ifndef CLASSERT_BASE_LOCK_H
#define CLASSERT_BASE_LOCK_H

#include <pthread.h>
#include <stdbool.h>

/* A host's callback or handler, and so our hooks, may run inside a call that holds a lock. */
void lock_init_recursive(pthread_mutex_t *lock);

/* Declares a static, recursive mutex. */
#define PROCESS_LOCK(name)                                                \
    static pthread_mutex_t name = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP; \
    FORK_ENTRY(name, .lock = &(name))

/* Has the child call this function once its locks are free, to forget what was the parent's. */
#define AFTER_FORK(function) FORK_ENTRY(function, .forget = (function))

/* The rest is for those two macros. */

struct fork_entry {
    pthread_mutex_t *lock;
    void (*forget)(void);
    bool is_taken; /* the forking thread has `lock` */
    struct fork_entry *next;
};

void fork_enrol(struct fork_entry *entry);

#define FORK_ENTRY(name, member)                                \
    static struct fork_entry name##_entry;                      \
    __attribute__((constructor)) static void enrol_##name(void) \
    {                                                           \
        fork_enrol(&name##_entry);                              \
    }                                                           \
    static struct fork_entry name##_entry = {member}

#endif
