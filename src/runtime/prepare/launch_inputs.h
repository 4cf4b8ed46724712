/* All that a kernel's formulas need to know of one launch. The hazard check keeps it for as long as
 * the launch may be running, by which time the kernel may have other arguments, or be gone. */
#ifndef CLASSERT_RUNTIME_PREPARE_LAUNCH_INPUTS_H
#define CLASSERT_RUNTIME_PREPARE_LAUNCH_INPUTS_H

#include "runtime/prepare/kernels.h"

struct launch_inputs {
    atomic_uint references;
    struct instrumented *owner; /* of `reach` */
    unsigned hash;              /* of the rest; 0 until the hazard check needs it */
    const struct reach_entry *reach;
    struct launch_range range;
    size_t largest_group; /* that the driver may pick, or 0 if that is not known */
    uint64_t fields[];    /* the bits of each of the reach's */
};

/* These need the kernel's lock, and a binding whose range is the launch's. The first returns NULL
 * for lack of memory. */
struct launch_inputs *launch_inputs_new(const struct kernel *kernel, const struct binding *binding);
bool launch_inputs_match(const struct launch_inputs *inputs, const struct kernel *kernel,
                         const struct binding *binding);

/* These accept NULL. */
struct launch_inputs *launch_inputs_hold(struct launch_inputs *inputs);
void launch_inputs_drop(struct launch_inputs *inputs);

#endif
