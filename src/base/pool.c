#include "base/pool.h"

#include <stdlib.h>
#include <string.h>

struct pool_block {
    struct pool_block *next;
    max_align_t bytes[];
};

void *pool_new(struct pool *pool, size_t size)
{
    struct pool_block *block = calloc(1, sizeof *block + size);
    if (!block) {
        pool->failed = true;
        return NULL;
    }
    block->next = pool->blocks;
    pool->blocks = block;
    return block->bytes;
}

char *pool_copy(struct pool *pool, const char *text)
{
    char *copy = text ? pool_new(pool, strlen(text) + 1) : NULL;
    return copy ? strcpy(copy, text) : NULL;
}

char *pool_adopt(struct pool *pool, char *text)
{
    char *copy = pool_copy(pool, text);
    pool->failed |= !copy;
    free(text);
    return copy;
}

void pool_free(struct pool *pool)
{
    /* The pool itself may lie in one of its blocks. */
    struct pool_block *block = pool->blocks;
    *pool = (struct pool){0};
    for (struct pool_block *next; block; block = next) {
        next = block->next;
        free(block);
    }
}
