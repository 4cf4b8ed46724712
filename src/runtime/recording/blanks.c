#include "runtime/recording/blanks.h"

#include "runtime/objects/storage.h"
#include "runtime/process.h"
#include "runtime/replay/copies.h"

/* The host's own queues may be waiting for a user event. */
static cl_command_queue own_queue(cl_mem handle)
{
    cl_context context;
    size_t size = 0;
    if (next.clGetMemObjectInfo(handle, CL_MEM_CONTEXT, sizeof(cl_context), &context, NULL) ||
        next.clGetContextInfo(context, CL_CONTEXT_DEVICES, 0, NULL, &size) || !size)
        return NULL;
    cl_device_id devices[size / sizeof(cl_device_id)];
    return next.clGetContextInfo(context, CL_CONTEXT_DEVICES, size, devices, NULL)
               ? NULL
               : next.clCreateCommandQueue(context, *devices, 0, NULL);
}

void blanks_fill(cl_mem handle)
{
    static const cl_uint zeros[4];
    static const size_t origin[3];
    const bool is_wanted = (options.record || options.recordings) && handle && !must_not_block;
    const struct storage *storage = is_wanted ? storage_find(handle) : NULL;
    if (!storage || storage->root != storage || storage->is_foreign ||
        storage->flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR))
        return;
    cl_command_queue queue = own_queue(handle);
    struct piece image = {.whole = handle};
    if (!queue)
        return;
    if (!storage->is_image)
        next.clEnqueueFillBuffer(queue, handle, zeros,
                                 storage->size % sizeof zeros ? 1 : sizeof zeros, 0, storage->size,
                                 0, NULL, NULL);
    else if (!piece_describe_image(&image))
        next.clEnqueueFillImage(queue, handle, zeros, origin, image.region, 0, NULL, NULL);
    next.clFinish(queue);
    next.clReleaseCommandQueue(queue);
}
