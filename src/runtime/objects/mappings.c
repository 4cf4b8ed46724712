#include "runtime/objects/mappings.h"

#include "base/lock.h"

#include <search.h>
#include <stdlib.h>
#include <utlist.h>

struct node {
    struct mapping mapping;
    size_t maps; /* how many of the host's maps are joined here */
    struct owner *owner;
    struct node *prev, *next;
};

/* The mappings of one storage, which end with it even if the host has not unmapped them. */
struct owner {
    struct attachment attachment;
    struct node *nodes;
};

PROCESS_LOCK(lock);
static void *tree;
static atomic_size_t node_count;

static int by_address(const void *a, const void *b)
{
    return span_order(((const struct node *)a)->mapping.span,
                      ((const struct node *)b)->mapping.span);
}

static struct node *find(uint64_t start, uint64_t end)
{
    struct node **found = tfind(&(struct node){.mapping.span = {start, end}}, &tree, by_address);
    return found ? *found : NULL;
}

static void remove_node(struct node *node)
{
    tdelete(node, &tree, by_address);
    DL_DELETE(node->owner->nodes, node);
    node_count--;
    free(node);
}

static void end_owner(struct attachment *attachment)
{
    struct node *node, *following;
    pthread_mutex_lock(&lock);
    DL_FOREACH_SAFE (((struct owner *)attachment)->nodes, node, following)
        remove_node(node);
    pthread_mutex_unlock(&lock);
    free(attachment);
}

static struct owner *owner_of(struct storage *root)
{
    struct owner *owner = (struct owner *)root->attached[ATTACHED_MAPPINGS];
    if (!owner && (owner = malloc(sizeof *owner))) {
        *owner = (struct owner){.attachment = {end_owner}};
        root->attached[ATTACHED_MAPPINGS] = &owner->attachment;
    }
    return owner;
}

/* A node that overlaps this one, or that touches it and has the same owner; or NULL. */
static struct node *neighbour_of(const struct node *node)
{
    const struct span span = node->mapping.span;
    struct node *inside = find(span.start, span.end), *before = find(span.start - 1, span.start),
                *after = find(span.end, span.end + 1);
    return inside                                   ? inside
           : before && before->owner == node->owner ? before
           : after && after->owner == node->owner   ? after
                                                    : NULL;
}

static void join_neighbours(struct node *node)
{
    struct span *span = &node->mapping.span;
    for (struct node *other; (other = neighbour_of(node)); remove_node(other))
        if (other->owner == node->owner) {
            *span = span_hull(*span, other->mapping.span);
            node->maps += other->maps;
        }
}

void mapping_add(struct storage *root, struct mapping mapping)
{
    pthread_mutex_lock(&lock);
    struct node joined = {.mapping = mapping, .maps = 1, .owner = owner_of(root)};
    join_neighbours(&joined);
    struct node *node = joined.owner ? malloc(sizeof *node) : NULL;
    if (node)
        *node = joined;
    if (node && tsearch(node, &tree, by_address)) {
        DL_APPEND(node->owner->nodes, node);
        node_count++;
    } else {
        free(node);
    }
    pthread_mutex_unlock(&lock);
}

void mapping_remove(const void *pointer)
{
    pthread_mutex_lock(&lock);
    struct node *node = find((uintptr_t)pointer, (uintptr_t)pointer + 1);
    if (node && !--node->maps)
        remove_node(node);
    pthread_mutex_unlock(&lock);
}

struct mapping mapping_at(uint64_t address)
{
    if (!node_count)
        return (struct mapping){0};
    pthread_mutex_lock(&lock);
    const struct node *node = find(address, address + 1);
    const struct mapping mapping = node ? node->mapping : (struct mapping){0};
    pthread_mutex_unlock(&lock);
    return mapping;
}
