/* The tester is a program of its own, so it just stops when memory runs out. */
#ifndef CLASSERT_TESTER_MEMORY_H
#define CLASSERT_TESTER_MEMORY_H

#include "base/pool.h"

#include <string.h>

/* Returns its argument, and exits if that is NULL. */
void *must(void *allocated) __attribute__((returns_nonnull));

char *pooled_format(struct pool *pool, const char *format, ...)
    __attribute__((format(printf, 2, 3), returns_nonnull));
char *pooled_part(struct pool *pool, const char *text, size_t length)
    __attribute__((returns_nonnull));

/* Adds a zeroed element to an ARRAY of base/schema.h, and gives its address. */
#define PUSH(pool, array)                                                           \
    ((array).at = pooled_room(pool, (array).at, (array).count, sizeof *(array).at), \
     &(array).at[(array).count++])

/* Room for one more element. The room doubles whenever the count reaches a power of two. */
void *pooled_room(struct pool *pool, void *elements, size_t count, size_t size)
    __attribute__((returns_nonnull));

#endif
