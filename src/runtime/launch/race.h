/* The host's side of the race check: which of a launch's objects are watched, and their shadow.
 * sites/race_layout.h says what the device expects. */
#ifndef CLASSERT_RUNTIME_LAUNCH_RACE_H
#define CLASSERT_RUNTIME_LAUNCH_RACE_H

#include "runtime/collect/ledger.h"
#include "runtime/prepare/kernels.h"

/* All of these need the kernel's lock, and use the binding's range. They do nothing for a twin that
 * has no race check. */

/* Whether an argument gets a shadow, because of what the launch does with it or with its aliases.
 */
bool race_watches(const struct kernel *kernel, const struct binding *binding, cl_uint index);

/* Asks, in the binding's proofs, for a variant that has the cells of local memory in local memory,
 * if they fit there. */
void race_choose_local_shadow(const struct kernel *kernel, struct binding *binding);

struct race_launch {
    const struct kernel *kernel;
    struct binding *binding;
    const struct instance *instance;
    struct ledger *ledger; /* whose lock must be held */
    struct log *log;       /* or NULL */
};

/* Zeroes the shadow, and sets the twin's two arguments. On an out-of-order queue, the launch has to
 * wait for *zeroed, which the caller releases. If there can be no shadow, nothing is watched, and
 * binding->why_no_races says why. */
cl_int race_prepare(const struct race_launch *launch, cl_event *zeroed);

#endif
