/* Memory that is allocated piece by piece and freed all at once. Unlike an obstack, a pool
 * survives running out of memory, which a library in someone else's process has to. */
#ifndef CLASSERT_BASE_POOL_H
#define CLASSERT_BASE_POOL_H

#include <stdbool.h>
#include <stddef.h>

/* Starts zeroed. */
struct pool {
    struct pool_block *blocks;
    bool failed; /* some allocation has failed, so the caller may test just once, at the end */
};

/* Zeroed, or NULL. */
void *pool_new(struct pool *pool, size_t size);

/* A copy of a string, or NULL for NULL. */
char *pool_copy(struct pool *pool, const char *text);

/* Moves a string from malloc into the pool. NULL counts as a failed allocation. */
char *pool_adopt(struct pool *pool, char *text);

void pool_free(struct pool *pool);

#endif
