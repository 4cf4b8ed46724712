/* Where two runs of one launch have left different bytes. */
#ifndef CLASSERT_RUNTIME_REPLAY_DIFFERENCE_H
#define CLASSERT_RUNTIME_REPLAY_DIFFERENCE_H

#include "runtime/replay/replay.h"

struct difference {
    size_t count; /* of the argument's bytes that differ; the rest is set only if there are any */
    cl_uint argument;
    size_t offset;
    unsigned char first, second;
};

/* Finds the first argument that differs, among those whose `writability` is at least that much.
 * Padding does not count. Returns NULL, or why the results could not be read. */
const char *difference_find(struct difference *difference, const struct replay *replay,
                            enum writability least, struct copies *first, struct copies *second);

#endif
