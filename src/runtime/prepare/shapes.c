#include "runtime/prepare/shapes.h"

#include "base/lock.h"
#include "base/map.h"

#include <stdlib.h>
#include <string.h>

/* A host may go round hundreds, as when it hands out a long loop in pieces. */
enum { MOST_SHAPES = 1024 };

struct shape {
    struct shape_trial trial;
    UT_hash_handle hh;
    char bytes[]; /* the facts, and then the key */
};

PROCESS_LOCK(lock);

bool shapes_find(struct shapes *shapes, const void *key, size_t key_size, void *facts, size_t size,
                 struct shape_trial *trial)
{
    struct shape *shape;
    pthread_mutex_lock(&lock);
    HASH_FIND(hh, shapes->known, key, key_size, shape);
    if (shape) {
        memcpy(facts, shape->bytes, size);
        *trial = shape->trial;
        trial->clean = shapes->is_distrusted ? 0 : trial->clean;
    }
    pthread_mutex_unlock(&lock);
    return shape;
}

static void forget_oldest(struct shapes *shapes)
{
    struct shape *oldest = shapes->known;
    HASH_DEL(shapes->known, oldest);
    free(oldest);
}

struct shape_trial shapes_add(struct shapes *shapes, const void *key, size_t key_size,
                              const void *facts, size_t size)
{
    static uint64_t count;
    struct shape *shape = malloc(sizeof *shape + size + key_size);
    if (!shape)
        return (struct shape_trial){0};
    memcpy(mempcpy(shape->bytes, facts, size), key, key_size);
    pthread_mutex_lock(&lock);
    struct shape_trial trial = shape->trial =
        (struct shape_trial){.shape = ++count, .is_due = true};
    if (HASH_COUNT(shapes->known) >= MOST_SHAPES)
        forget_oldest(shapes);
    HASH_ADD_KEYPTR(hh, shapes->known, shape->bytes + size, key_size, shape);
    bool is_added = HASH_ADDED(shape);
    pthread_mutex_unlock(&lock);
    if (is_added)
        return trial;
    free(shape);
    return (struct shape_trial){0};
}

/* The latest is the likeliest. */
static struct shape *numbered(const struct shapes *shapes, uint64_t number)
{
    struct shape *shape =
        shapes->known ? ELMT_FROM_HH(shapes->known->hh.tbl, shapes->known->hh.tbl->tail) : NULL;
    while (shape && shape->trial.shape != number)
        shape = shape->hh.prev;
    return shape;
}

void shapes_begin_trial(struct shapes *shapes, uint64_t number)
{
    pthread_mutex_lock(&lock);
    struct shape *shape = numbered(shapes, number);
    if (shape)
        shape->trial.is_due = false;
    pthread_mutex_unlock(&lock);
}

void shapes_judge(struct shapes *shapes, const uint64_t *on_trial, size_t count, unsigned failed)
{
    /* After these, a launch has not gone the way that it would have. */
    const unsigned spoils_all =
        kinds_that(CHANGES_COURSE) | kinds_that(SET_BY_TIMEOUT) | kind_bit(KIND_UNCHECKED);
    const bool has_gap = failed & kind_bit(KIND_UNCHECKED);
    if (!count && !has_gap)
        return;
    pthread_mutex_lock(&lock);
    for (size_t i = 0; i < count; i++) {
        struct shape *shape = numbered(shapes, on_trial[i]);
        if (shape)
            shape->trial.clean = failed & spoils_all ? 0 : ~failed;
    }
    /* A gap may mean that a launch has belied its trial. */
    shapes->is_distrusted |= has_gap;
    shapes->verdicts++;
    pthread_mutex_unlock(&lock);
}

void shapes_free(struct shapes *shapes)
{
    struct shape *shape = shapes->known;
    HASH_CLEAR(hh, shapes->known);
    for (struct shape *following; shape; shape = following) {
        following = shape->hh.next;
        free(shape);
    }
}
