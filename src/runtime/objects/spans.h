/* A set of bytes, as sorted stretches that do not touch. */
#ifndef CLASSERT_RUNTIME_OBJECTS_SPANS_H
#define CLASSERT_RUNTIME_OBJECTS_SPANS_H

#include "runtime/objects/storage.h"

/* Starts zeroed. */
struct spans {
    struct span *at;
    size_t count;
};

/* Returns false for lack of memory, or if the set has grown too ragged to be worth keeping. */
bool spans_add(struct spans *spans, struct span span);

bool spans_cover(const struct spans *spans, struct span span);
bool spans_meet(const struct spans *spans, struct span span);
void spans_clear(struct spans *spans);

#endif
