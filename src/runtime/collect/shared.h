/* Buffers in the host's own memory. A CPU device works on such a buffer where it lies, so the host
 * can read a log there with no command: at once, and even while every worker thread is busy. */
#ifndef CLASSERT_RUNTIME_COLLECT_SHARED_H
#define CLASSERT_RUNTIME_COLLECT_SHARED_H

#include "runtime/driver.h"

#include <stdint.h>

struct shared_buffer {
    cl_mem buffer; /* NULL on failure */
    uint32_t *words;
};

/* Zeroed. The memory is freed when the driver destroys the buffer. */
struct shared_buffer shared_buffer_new(cl_context context, size_t size, cl_int *status);

/* No query says that a device works in place, and one that is reached over a network does not. So
 * it is asked to fill a word, without a wait. shared_trial_passed is true once the host has seen
 * that word change. */
struct shared_buffer shared_trial_start(cl_context context, cl_command_queue queue);
bool shared_trial_passed(const struct shared_buffer *trial);

#endif
