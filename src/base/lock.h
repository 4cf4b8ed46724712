#ifndef CLASSERT_BASE_LOCK_H
#define CLASSERT_BASE_LOCK_H

#include <pthread.h>

/* A host's callback or handler, and so our hooks, may run inside a call that holds a lock. */
void lock_init_recursive(pthread_mutex_t *lock);

#endif
