#include "report/batch.h"

#include "base/map.h"
#include "stacks/frames.h"

#include <inttypes.h>
#include <stdlib.h>
#include <utlist.h>

struct batch_entry {
    struct fault fault;
    struct batch_key {
        const void *site, *kernel;
        const char *host_file, *label; /* both are interned */
        uintptr_t host_line;
    } key;
    struct batch_entry *prev, *next;
    UT_hash_handle hh;
};

static struct batch_entry *append(struct batch *batch, struct fault fault)
{
    struct batch_entry *entry = calloc(1, sizeof *entry);
    if (!entry) {
        fault_free(&fault);
        batch->lost = true;
        return NULL;
    }
    entry->fault = fault;
    DL_APPEND(batch->entries, entry);
    return entry;
}

void batch_add(struct batch *batch, struct fault fault)
{
    append(batch, fault);
}

/* A launch of 0 is not known, and comes after all the others. */
static uint64_t launch_rank(const struct fault *fault)
{
    return fault->launch - 1;
}

void batch_merge(struct batch *batch, struct fault fault, const struct site *site,
                 const struct kernel_entry *kernel)
{
    const struct frame *host = stack_line(fault.host);
    struct batch_key key = {site, kernel, NULL, stack_label(fault.host), 0};
    if (host) {
        key.host_file = host->line ? host->file : host->module;
        key.host_line = host->line ? host->line : host->offset;
    }
    struct batch_entry *entry;
    uint64_t count = fault.count, launches = fault.launches, last = fault.last_launch;
    /* NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): the key is all set */
    HASH_FIND(hh, batch->by_site, &key, sizeof key, entry);
    if (entry) {
        count += entry->fault.count;
        launches += entry->fault.launches;
        last = last > entry->fault.last_launch ? last : entry->fault.last_launch;
        bool is_earlier = launch_rank(&fault) < launch_rank(&entry->fault);
        fault_free(is_earlier ? &entry->fault : &fault);
        if (is_earlier)
            entry->fault = fault;
    } else if ((entry = append(batch, fault))) {
        entry->key = key;
        HASH_ADD(hh, batch->by_site, key, sizeof key, entry);
    } else {
        return;
    }
    entry->fault.count = count & INT64_MAX;
    entry->fault.launches = launches;
    entry->fault.last_launch = last;
    if (entry->fault.lost_lines)
        fault_say(&entry->fault, "no room for %" PRIu64 " more line%s; --print-buffer gives more",
                  count, count == 1 ? "" : "s");
}

bool batch_has_record(const struct batch *batch, enum kind kind)
{
    const struct batch_entry *entry;
    LL_SEARCH_SCALAR2(batch->by_site, entry, fault.kind, kind, hh.next);
    return entry;
}

static int compare(uint64_t a, uint64_t b)
{
    return (a > b) - (a < b);
}

static int in_order(const struct batch_entry *left, const struct batch_entry *right)
{
    const struct fault *a = &left->fault, *b = &right->fault;
    int order = compare(launch_rank(a), launch_rank(b));
    if (!order)
        order = compare(a->kind != KIND_PRINT, b->kind != KIND_PRINT);
    for (int axis = 2; !order && a->kind == KIND_PRINT && axis >= 0; axis--)
        order = compare(a->item.global[axis], b->item.global[axis]);
    return order;
}

void batch_drain(struct batch *batch, void (*visit)(const struct fault *fault, void *data),
                 void *data)
{
    struct batch_entry *entry, *following;
    HASH_CLEAR(hh, batch->by_site);
    /* This sort is stable, so one work-item's lines stay in the order that it printed them. */
    DL_SORT(batch->entries, in_order);
    DL_FOREACH_SAFE (batch->entries, entry, following) {
        visit(&entry->fault, data);
        fault_free(&entry->fault);
        free(entry);
    }
    batch->entries = NULL;
}
