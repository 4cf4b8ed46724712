/* Hands one launch to the driver, as the original or as a variant of the twin, and enters it in its
 * queue's ledger. */
#ifndef CLASSERT_RUNTIME_LAUNCH_ENQUEUE_H
#define CLASSERT_RUNTIME_LAUNCH_ENQUEUE_H

#include "runtime/launch.h"

/* Passes the host's call on as it is, for a launch that we keep no record of. */
cl_int enqueue_unrecorded(const struct launch *launch);

/* These need the kernel's lock. */
cl_int enqueue_original(const struct launch *launch);
cl_int enqueue_variant(struct launch *launch, const struct variant *variant);

#endif
