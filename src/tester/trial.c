#include "tester/trial.h"

#include "classert.h"
#include "tester/memory.h"

void trial_check(struct trial *trial, cl_int status, const char *doing)
{
    if (status)
        mistake(&trial->reader, "cannot %s: %s (%s)", doing, classert_error_name(status),
                classert_error_explanation(status));
}

struct named_buffer *trial_find(struct trial *trial, const char *name, bool in_launch)
{
    struct named_buffer *found = NULL;
    EACH_IN (named, trial->names)
        if (!strcmp(named->name, name) &&
            (!found || !in_launch || named->is_new || named->launch < trial->launches))
            found = named;
    if (!found)
        mistake(&trial->reader, "there is no earlier buffer \"%s\"", name);
    return found;
}

struct bytes trial_fetch(struct trial *trial, const struct buffer *buffer)
{
    static const size_t origin[3];
    struct bytes bytes = {must(pool_new(&trial->pool, buffer->size)), buffer->size};
    cl_int status = buffer->shared ? clEnqueueSVMMemcpy(trial->queue, CL_TRUE, bytes.at,
                                                        buffer->shared, bytes.size, 0, NULL, NULL)
                    : buffer->region[0]
                        ? clEnqueueReadImage(trial->queue, buffer->handle, CL_TRUE, origin,
                                             buffer->region, 0, 0, bytes.at, 0, NULL, NULL)
                        : clEnqueueReadBuffer(trial->queue, buffer->handle, CL_TRUE, 0, bytes.size,
                                              bytes.at, 0, NULL, NULL);
    trial_check(trial, status, "read the buffer");
    return bytes;
}

void trial_release(struct trial *trial)
{
    if (trial->queue)
        clFinish(trial->queue);
    EACH_IN (kernel, trial->kernels)
        clReleaseKernel(*kernel);
    EACH_IN (sampler, trial->samplers)
        clReleaseSampler(*sampler);
    while (trial->memory.count)
        clReleaseMemObject(trial->memory.at[--trial->memory.count]);
    EACH_IN (shared, trial->shared)
        clSVMFree(trial->device->context, *shared);
    if (trial->queue)
        clReleaseCommandQueue(trial->queue);
    pool_free(&trial->pool);
}
