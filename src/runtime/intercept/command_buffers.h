/* cl_khr_command_buffer. What is recorded runs unchecked, but each replay is a command of its
 * queue. The extension is provisional and its types have changed, but they have all stayed
 * pointers. */
#ifndef CLASSERT_RUNTIME_INTERCEPT_COMMAND_BUFFERS_H
#define CLASSERT_RUNTIME_INTERCEPT_COMMAND_BUFFERS_H

#include "runtime/intercept/relays.h"

/* The last row has no names. */
extern const struct wrapping command_buffer_functions[];

/* The queue that a replay with these queues runs on, or NULL if it has several or is not known. */
cl_command_queue command_buffer_queue(void *buffer, cl_uint count, const cl_command_queue *queues);

#endif
