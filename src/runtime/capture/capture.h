/* --capture and --capture-launch: keeps a launch's input until the launch has ended, and saves it
 * as a kernel test if it has failed at a new site, or is the one that was asked for. */
#ifndef CLASSERT_RUNTIME_CAPTURE_CAPTURE_H
#define CLASSERT_RUNTIME_CAPTURE_CAPTURE_H

#include "runtime/launch.h"

/* Before a launch that has its number: waits for all that it would wait for, and copies what it can
 * write. Returns NULL if it is not to be captured. */
struct capture *capture_begin(const struct launch *launch);

/* After it: waits for it, saves, and frees. Both must be called with no lock held. */
void capture_end(struct capture *capture, const struct launch *launch, bool enqueued);

#endif
