/* Threads of our own in the host's process. */
#ifndef CLASSERT_BASE_THREAD_H
#define CLASSERT_BASE_THREAD_H

#include <pthread.h>
#include <stdbool.h>

/* The thread blocks every signal, since those are for the host's threads. It is detached if
 * `thread` is NULL. Returns whether it has started. */
bool thread_start(pthread_t *thread, void *(*run)(void *), void *argument);

#endif
