#include "runtime/bell.h"

#include "runtime/contexts.h"

enum { LOCATION_HOST_NV = 1 };

bool bell_is_possible(cl_device_id device)
{
    return device_has(device, "cl_nv_create_buffer");
}

void bell_make(struct bell *bell, cl_context context, cl_device_id device, cl_command_queue mapper)
{
    cl_mem (*create)(cl_context, cl_mem_flags, cl_bitfield, size_t, void *, cl_int *);
    *(void **)&create =
        next.clGetExtensionFunctionAddressForPlatform(device_platform(device), "clCreateBufferNV");
    cl_mem buffer =
        create ? create(context, CL_MEM_READ_WRITE, LOCATION_HOST_NV, sizeof(cl_uint), NULL, NULL)
               : NULL;
    if (!buffer)
        return;
    cl_uint *word = next.clEnqueueMapBuffer(mapper, buffer, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0,
                                            sizeof *word, 0, NULL, NULL, NULL);
    if (!word) {
        next.clReleaseMemObject(buffer);
        return;
    }
    *word = 0;
    *bell = (struct bell){buffer, context, mapper, word};
    context_count_own(context, 1);
}

void bell_free(struct bell *bell)
{
    if (!bell->buffer)
        return;
    next.clEnqueueUnmapMemObject(bell->mapper, bell->buffer, (void *)bell->word, 0, NULL, NULL);
    next.clFinish(bell->mapper);
    next.clReleaseMemObject(bell->buffer);
    context_count_own(bell->context, -1);
}

bool bell_answer(struct bell *bell)
{
    bool rang = *bell->word;
    *bell->word = 0;
    return rang;
}
