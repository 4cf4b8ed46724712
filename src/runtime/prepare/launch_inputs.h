/* All that a kernel's formulas need to know of one launch. The hazard check keeps it for as long as
 * the launch may be running, by which time the kernel may have other arguments, or be gone. */
#ifndef CLASSERT_RUNTIME_PREPARE_LAUNCH_INPUTS_H
#define CLASSERT_RUNTIME_PREPARE_LAUNCH_INPUTS_H

#include "runtime/prepare/instrumented.h"

struct launch_range {
    size_t dimensions;
    size_t offset[3], global[3], local[3]; /* a local size that the driver picks is 0 */
};

/* Where the driver picks the size, a group may be a single work-item. */
static inline uint64_t range_most_groups(const struct launch_range *range)
{
    uint64_t groups = 1;
    for (int axis = 0; axis < 3; axis++) {
        size_t local = range->local[axis] ? range->local[axis] : 1;
        groups *= (range->global[axis] + local - 1) / local;
    }
    return groups;
}

struct launch_inputs {
    atomic_uint references;
    struct instrumented *owner; /* of `reach` */
    unsigned hash;              /* of the members below; 0 until the hazard check needs a hash */
    const struct reach_entry *reach;
    struct launch_range range;
    size_t largest_group; /* the most that the driver may pick, or 0 if not known */
    uint64_t fields[];    /* the bits of each of the reach's fields */
};

/* These accept NULL. */
struct launch_inputs *launch_inputs_hold(struct launch_inputs *inputs);
void launch_inputs_drop(struct launch_inputs *inputs);

#endif
