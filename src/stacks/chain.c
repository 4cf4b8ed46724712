#include "stacks/chain.h"

#include "base/map.h"

#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

/* A recursive host can have any number of stacks, so there is a limit: about 64 MB. */
enum { BUCKET_BITS = 15, MOST_LINKS = 1 << 20 };

static struct link *_Atomic buckets[1 << BUCKET_BITS];
static atomic_size_t link_count;

static struct link *_Atomic *bucket_of(const struct link *before, const void *what, uintptr_t where)
{
    uint64_t mixed = (uintptr_t)before * 31 + (uintptr_t)what + where;
    return &buckets[mixed * UINT64_C(0x9e3779b97f4a7c15) >> (64 - BUCKET_BITS)];
}

struct link *chain_find(const struct link *before, enum link_type type, const void *what,
                        uintptr_t where)
{
    struct link *link = *bucket_of(before, what, where);
    while (link && (link->before != before || link->where != where || link->what != what ||
                    link->type != type))
        link = link->next_in_bucket;
    return link;
}

struct link *chain_add(struct link *before, enum link_type type, const void *what, uintptr_t where)
{
    struct link *_Atomic *bucket = bucket_of(before, what, where);
    for (;;) {
        struct link *first = *bucket, *link = chain_find(before, type, what, where);
        if (link || link_count >= MOST_LINKS || !(link = malloc(sizeof *link)))
            return link;
        *link = (struct link){before, type, what, where, NULL, first};
        if (atomic_compare_exchange_strong(bucket, &first, link)) {
            link_count++;
            return link;
        }
        free(link);
    }
}

void *chain_settle(struct link *link, void *data)
{
    void *earlier = NULL;
    if (atomic_compare_exchange_strong(&link->data, &earlier, data))
        return data;
    free(data);
    return earlier;
}

const char *chain_text(const char *text)
{
    unsigned hash, length = (unsigned)strlen(text);
    HASH_VALUE(text, length, hash);
    /* Texts that have the same hash follow each other. */
    for (struct link *link = NULL; (link = chain_add(link, LINK_TEXT, NULL, hash));) {
        const char *kept = link->data ? link->data : chain_settle(link, strdup(text));
        if (!kept || !strcmp(kept, text))
            return kept;
    }
    return NULL;
}
