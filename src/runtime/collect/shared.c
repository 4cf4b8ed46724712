#include "runtime/collect/shared.h"

#include "runtime/objects/contexts.h"

#include <stdlib.h>

/* Drivers work in place only on memory that is aligned this well. */
enum { PAGE = 4096 };

static void CL_CALLBACK free_memory(cl_mem buffer, void *memory)
{
    (void)buffer;
    free(memory);
}

struct shared_buffer shared_buffer_new(cl_context context, size_t size, cl_int *status)
{
    /* Unlike aligned_alloc and memset, this touches no page until it is used. */
    size = (size + PAGE - 1) / PAGE * PAGE;
    char *memory = calloc(size + PAGE, 1);
    *status = CL_OUT_OF_HOST_MEMORY;
    if (!memory)
        return (struct shared_buffer){0};
    void *words = memory + (PAGE - (uintptr_t)memory % PAGE);
    cl_mem buffer =
        next.clCreateBuffer(context, CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR, size, words, status);
    if (buffer && !(*status = next.clSetMemObjectDestructorCallback(buffer, free_memory, memory))) {
        context_add_own(context);
        return (struct shared_buffer){buffer, words};
    }
    if (buffer)
        next.clReleaseMemObject(buffer);
    free(memory);
    return (struct shared_buffer){0};
}

struct shared_buffer shared_trial_start(cl_context context, cl_command_queue queue)
{
    static const uint32_t mark = 1;
    cl_int status;
    struct shared_buffer trial = shared_buffer_new(context, sizeof mark, &status);
    if (trial.buffer && !next.clEnqueueFillBuffer(queue, trial.buffer, &mark, sizeof mark, 0,
                                                  sizeof mark, 0, NULL, NULL))
        next.clFlush(queue);
    return trial;
}

bool shared_trial_passed(const struct shared_buffer *trial)
{
    return trial->buffer && __atomic_load_n(trial->words, __ATOMIC_RELAXED);
}
