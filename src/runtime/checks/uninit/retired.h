/* Keeps the shadows of buffers that the host has released, for its next buffers of the same sizes.
 * Some hosts make new ones for each step, and on a GPU a shadow costs far more to allocate than to
 * fill. Launches may still be using a retired shadow, so it serves only the in-order queue that has
 * had all of its commands. All these functions need the shadows' lock. */
#ifndef CLASSERT_RUNTIME_CHECKS_UNINIT_RETIRED_H
#define CLASSERT_RUNTIME_CHECKS_UNINIT_RETIRED_H

#include "runtime/driver.h"

#include <stdint.h>

/* A shadow's buffer, which counts as our own in its context. */
struct shadow_memory {
    cl_mem buffer;
    size_t size;
    cl_context context;
    cl_device_id device;
    cl_command_queue only_queue; /* NULL if it cannot be used again */
    uint64_t era;                /* how many queues had ended when it was made */
};

/* Gives `memory` a buffer of its size, with any contents, for a command on this queue. */
cl_int shadow_memory_make(struct shadow_memory *memory, cl_command_queue queue);

/* Call this for each further command on the buffer. */
static inline void shadow_memory_use(struct shadow_memory *memory, cl_command_queue queue)
{
    if (queue != memory->only_queue)
        memory->only_queue = NULL;
}

/* Each of these two leaves `memory` with no buffer. */
void shadow_memory_free(struct shadow_memory *memory);
void shadow_memory_retire(struct shadow_memory *memory);

/* Frees all that are retired, since a queue has ended and another may get its handle. */
void retired_shadows_free(void);

#endif
