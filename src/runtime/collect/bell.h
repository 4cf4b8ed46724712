/* A bell is a word of host memory that a kernel sets when it records something. Reading a log's
 * header costs as much as a small launch, and with a bell a clean log needs no read at all. Only
 * devices with QUIRK_HOST_BUFFERS have such memory. */
#ifndef CLASSERT_RUNTIME_COLLECT_BELL_H
#define CLASSERT_RUNTIME_COLLECT_BELL_H

#include "runtime/driver.h"

struct bell {
    cl_mem buffer; /* NULL if there is no bell */
    cl_context context;
    cl_command_queue mapper;
    volatile cl_uint *word;
};

/* `mapper` is a queue of ours that outlives the bell. On failure there is no bell. */
void bell_make(struct bell *bell, cl_context context, cl_device_id device, cl_command_queue mapper);
void bell_free(struct bell *bell);

/* Whether the bell has rung since this was last asked. */
bool bell_answer(struct bell *bell);

#endif
