/* What is known of the shapes of one kernel's latest launches, whichever kernel object made them.
 *
 * Launches have the same shape if they differ only in their buffers' contents, and in values that
 * no proof reads. A shape's proofs are worked out once. Its first launch is also its trial: if that
 * runs clean, the guards that data has no say in cannot fail in any other, and count as proved too.
 */
#ifndef CLASSERT_RUNTIME_PREPARE_SHAPES_H
#define CLASSERT_RUNTIME_PREPARE_SHAPES_H

#include "sites/table.h"

#include <stdatomic.h>
#include <stdint.h>

/* Starts zeroed. One lock guards those of all kernels. */
struct shapes {
    struct shape *known;
    bool is_distrusted;   /* no trial proves anything any more */
    atomic_uint verdicts; /* changes whenever what a trial has proved does */
};

struct shape_trial {
    uint64_t shape; /* its number in the process, or 0 for lack of memory */
    bool is_due;    /* no launch of the shape has been on trial yet */
    unsigned clean; /* the kinds that did not fail in its trial */
};

/* `facts` is what the caller has worked out for the key. shapes_find returns false for a new shape.
 */
bool shapes_find(struct shapes *shapes, const void *key, size_t key_size, void *facts, size_t size,
                 struct shape_trial *trial);
struct shape_trial shapes_add(struct shapes *shapes, const void *key, size_t key_size,
                              const void *facts, size_t size);

void shapes_begin_trial(struct shapes *shapes, uint64_t number);

/* For launches that have ended, in which these kinds have failed or been doubted. */
void shapes_judge(struct shapes *shapes, const uint64_t *on_trial, size_t count, unsigned failed);

void shapes_free(struct shapes *shapes);

#endif
