/* Has the device work out a launch's digests, for a recording that keeps no data. A kernel of ours
 * follows the host's on its queue, and the host goes on. The sums are fetched in batches.
 *
 * Only one queue at a time has such launches outstanding. Otherwise a command on another, which has
 * waited only for the host's launch, could change a buffer before ours has read it. */
#ifndef CLASSERT_RUNTIME_RECORDING_DIGESTS_H
#define CLASSERT_RUNTIME_RECORDING_DIGESTS_H

#include "runtime/recording/sample.h"

/* For a launch that has just been enqueued. Returns whether it has taken over the sample, to close
 * it and to pass it to the writer. */
bool digests_take(struct sample *sample);

/* For exit. It waits only a few seconds, since a launch may never end. */
void digests_finish(void);

#endif
