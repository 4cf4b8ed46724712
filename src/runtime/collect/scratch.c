#include "runtime/collect/scratch.h"

#include "runtime/objects/contexts.h"

cl_int scratch_reserve(struct scratch *scratch, cl_context context, size_t size)
{
    cl_int status = CL_SUCCESS;
    if (size <= scratch->size)
        return status;
    scratch_free(scratch, context);
    scratch->buffer = next.clCreateBuffer(context, CL_MEM_READ_WRITE, size, NULL, &status);
    if (!scratch->buffer)
        return status;
    scratch->size = size;
    context_add_own(context);
    return status;
}

void scratch_free(struct scratch *scratch, cl_context context)
{
    if (!scratch->buffer)
        return;
    next.clReleaseMemObject(scratch->buffer);
    context_remove_own(context);
    *scratch = (struct scratch){0};
}
