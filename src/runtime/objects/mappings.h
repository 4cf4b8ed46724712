/* The addresses at which the host has buffers mapped. Mappings of one buffer that overlap or touch
 * count as one, until all of them are unmapped. */
#ifndef CLASSERT_RUNTIME_OBJECTS_MAPPINGS_H
#define CLASSERT_RUNTIME_OBJECTS_MAPPINGS_H

#include "runtime/objects/storage.h"

struct mapping {
    struct span span;
    const struct stack *mapped; /* where the host made the latest map */
};

/* `root` must own its memory, so that no other object's mappings can lie there. */
void mapping_add(struct storage *root, struct mapping mapping);

/* Call this before the driver's unmap, after which the addresses may be given out again. */
void mapping_remove(const void *pointer);

/* The mapping that holds an address. Its span is empty if there is none. */
struct mapping mapping_at(uint64_t address);

#endif
