/* --verify: after a twin has run and recorded nothing, runs its original on copies of the same
 * input, and compares the bytes. A driver's compiler can get a twin wrong, and nothing else would
 * show that. */
#ifndef CLASSERT_RUNTIME_LAUNCH_VERIFY_H
#define CLASSERT_RUNTIME_LAUNCH_VERIFY_H

#include "runtime/launch.h"

/* Before the launch: waits for all that it would wait for, and saves its input. Returns NULL if
 * there is nothing to verify or no memory. */
struct verification *verify_begin(const struct launch *launch);

/* After it: waits for it, compares, reports, and frees. Both must be called with no lock held. */
void verify_end(struct verification *verification, const struct launch *launch, bool twin_ran);

#endif
