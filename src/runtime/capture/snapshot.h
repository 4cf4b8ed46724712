/* A launch's arguments as they were before it ran, and which of their bytes had been written. */
#ifndef CLASSERT_RUNTIME_CAPTURE_SNAPSHOT_H
#define CLASSERT_RUNTIME_CAPTURE_SNAPSHOT_H

#include "runtime/replay/replay.h"

/* Starts zeroed. */
struct snapshot {
    struct replay replay;
    struct copies results;
    unsigned char **written; /* for each piece: a mask from checks_read_written, or NULL */
};

/* Waits for all that the launch would wait for. Returns NULL, or why it cannot be captured. */
const char *snapshot_take(struct snapshot *snapshot, const struct launch *launch);
void snapshot_free(struct snapshot *snapshot);

/* Some bytes from before the launch or from after it, which belong to the snapshot; or NULL. */
const unsigned char *snapshot_read(struct snapshot *snapshot, const struct placement *part,
                                   bool before, cl_int *status);

#endif
