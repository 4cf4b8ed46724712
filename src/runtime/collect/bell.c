#include "runtime/collect/bell.h"

#include "runtime/objects/contexts.h"
#include "runtime/quirks.h"
#include "sites/layout.h"

#include <string.h>

/* A bell stands where a log's header would, with the signal words that follow it. */
enum { BELL_BYTES = CLASSERT_FLOODS * sizeof(cl_uint) };

void bell_make(struct bell *bell, cl_context context, cl_device_id device, cl_command_queue mapper)
{
    cl_mem buffer = quirk_host_buffer(context, device, BELL_BYTES);
    if (!buffer)
        return;
    cl_uint *word = next.clEnqueueMapBuffer(mapper, buffer, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0,
                                            BELL_BYTES, 0, NULL, NULL, NULL);
    if (!word) {
        next.clReleaseMemObject(buffer);
        return;
    }
    memset(word, 0, BELL_BYTES);
    *bell = (struct bell){buffer, context, mapper, word};
    context_add_own(context);
}

void bell_free(struct bell *bell)
{
    if (!bell->buffer)
        return;
    next.clEnqueueUnmapMemObject(bell->mapper, bell->buffer, (void *)bell->word, 0, NULL, NULL);
    next.clFinish(bell->mapper);
    next.clReleaseMemObject(bell->buffer);
    context_remove_own(bell->context);
}

bool bell_answer(struct bell *bell)
{
    bool rang = *bell->word;
    *bell->word = 0;
    return rang;
}
