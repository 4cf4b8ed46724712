/* A buffer at a fixed address on the device, which a kernel can reach without its being an argument
 * (quirks.h: QUIRK_DEAR_BUFFERS). A driver may move any other buffer, so this one is made on SVM.
 *
 * Freeing SVM waits for every running kernel, and one of those may be waiting for the host. So the
 * memory is kept for the context's next such buffer, until its last ledger is freed. */
#ifndef CLASSERT_RUNTIME_COLLECT_FIXED_H
#define CLASSERT_RUNTIME_COLLECT_FIXED_H

#include "runtime/objects/contexts.h"

struct fixed_memory {
    struct svm_block *block; /* NULL if there is none */
    cl_command_queue queue;  /* our queue, on which no other command may outlast the buffer */
    void *zeros;             /* the source of the write that zeroes the buffer */
};

/* Returns the buffer, or NULL. Commands that are put on `user` from now on find it zeroed. Until
 * the memory is freed, the caller must keep `queue`, and a hold on the context. */
cl_mem fixed_buffer_new(struct fixed_memory *memory, cl_context context, cl_command_queue queue,
                        cl_command_queue user, size_t size, cl_int *status);

/* Call this once the buffer has been released. */
void fixed_memory_free(struct fixed_memory *memory, cl_context context);

#endif
