/* A launch's arguments as they were before it ran. */
#ifndef CLASSERT_RUNTIME_CAPTURE_SNAPSHOT_H
#define CLASSERT_RUNTIME_CAPTURE_SNAPSHOT_H

#include "data/npy.h"
#include "runtime/launch.h"
#include "runtime/launch/copies.h"

/* Starts zeroed. */
struct snapshot {
    const struct twin *twin;
    const struct kernel_entry *entry;
    struct bytes *values; /* what the host gave for each argument */
    struct launch_memory memory;
    unsigned char **written; /* for each piece: 0 for each byte that nothing wrote; or NULL */
    struct pool pool;
};

/* Waits for all that the launch would wait for. Returns NULL, or why it cannot be captured. */
const char *snapshot_take(struct snapshot *snapshot, const struct launch *launch);
void snapshot_free(struct snapshot *snapshot);

/* A piece's bytes from before the launch or from after it, to free. */
unsigned char *snapshot_read(const struct snapshot *snapshot, const struct piece *piece,
                             bool before, cl_int *status);

#endif
