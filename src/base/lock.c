#include "base/lock.h"

#include <unistd.h>
#include <utlist.h>

enum { MOST_TRIES = 200, PAUSE_MICROSECONDS = 100 };

static struct fork_entry *entries;
static pthread_mutex_t forking = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;

void lock_init_recursive(pthread_mutex_t *lock)
{
    pthread_mutexattr_t recursive;
    pthread_mutexattr_init(&recursive);
    pthread_mutexattr_settype(&recursive, PTHREAD_MUTEX_RECURSIVE);
    pthread_mutex_init(lock, &recursive);
    pthread_mutexattr_destroy(&recursive);
}

/* Returns whether it has got them all. */
static bool try_locks(void)
{
    bool has_all = true;
    struct fork_entry *entry;
    LL_FOREACH (entries, entry) {
        entry->is_taken = entry->lock && !pthread_mutex_trylock(entry->lock);
        has_all &= entry->is_taken || !entry->lock;
    }
    return has_all;
}

static void release_locks(void)
{
    struct fork_entry *entry;
    LL_FOREACH (entries, entry)
        if (entry->is_taken)
            pthread_mutex_unlock(entry->lock);
}

/* It holds none of the locks while it waits, so their order does not matter. */
static void before_fork(void)
{
    pthread_mutex_lock(&forking);
    for (int tries = 1; !try_locks() && tries < MOST_TRIES; tries++) {
        release_locks();
        usleep(PAUSE_MICROSECONDS);
    }
}

static void in_parent(void)
{
    release_locks();
    pthread_mutex_unlock(&forking);
}

static void in_child(void)
{
    struct fork_entry *entry;
    lock_init_recursive(&forking);
    LL_FOREACH (entries, entry)
        if (entry->lock)
            lock_init_recursive(entry->lock);
    LL_FOREACH (entries, entry)
        if (entry->forget)
            entry->forget();
}

void fork_enrol(struct fork_entry *entry)
{
    if (!entries)
        pthread_atfork(before_fork, in_parent, in_child);
    LL_PREPEND(entries, entry);
}
