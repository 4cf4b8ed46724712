#include "runtime/intercept/command_buffers.h"

#include "base/lock.h"
#include "runtime/intercept/unseen.h"
#include "runtime/launch/arguments.h"
#include "runtime/launch/unchecked.h"

#include <stdlib.h>

/* A query would tell the queue too, but PoCL 3 answers that with some other address. A record stays
 * until its handle is given out again. */
struct command_buffer {
    void *handle;
    cl_command_queue queue;
    UT_hash_handle hh;
};

PROCESS_LOCK(lock);
static struct command_buffer *buffers;

static void *note_made(void *handle, cl_command_queue queue)
{
    struct command_buffer *buffer;
    pthread_mutex_lock(&lock);
    HASH_FIND_PTR(buffers, &handle, buffer);
    if (buffer) {
        buffer->queue = queue;
    } else if (handle && (buffer = malloc(sizeof *buffer))) {
        *buffer = (struct command_buffer){.handle = handle, .queue = queue};
        HASH_ADD_PTR(buffers, handle, buffer);
        if (!HASH_ADDED(buffer))
            free(buffer);
    }
    pthread_mutex_unlock(&lock);
    return handle;
}

cl_command_queue command_buffer_queue(void *handle, cl_uint count, const cl_command_queue *queues)
{
    const struct command_buffer *buffer;
    if (count && queues)
        return count == 1 ? *queues : NULL;
    pthread_mutex_lock(&lock);
    HASH_FIND_PTR(buffers, &handle, buffer);
    cl_command_queue queue = buffer ? buffer->queue : NULL;
    pthread_mutex_unlock(&lock);
    return queue;
}

static void *create(const struct extension *extension, cl_uint count,
                    const cl_command_queue *queues, const void *properties, cl_int *status)
{
    void *(*real)(cl_uint, const cl_command_queue *, const void *, cl_int *) =
        (__typeof__(real))extension->real;
    unseen_call(extension->name);
    return note_made(real(count, queues, properties, status),
                     count == 1 && queues ? *queues : NULL);
}

static void *remap(const struct extension *extension, WORD_PARAMETERS)
{
    unseen_call(extension->name);
    return note_made(((void *(*)(WORD_PARAMETERS))extension->real)(WORD_ARGUMENTS), NULL);
}

typedef cl_int launch_recorder(void *, cl_command_queue, const void *, cl_kernel, cl_uint,
                               const size_t *, const size_t *, const size_t *, cl_uint,
                               const void *, void *, void *);

static cl_int record_launch(const struct extension *extension, void *buffer, cl_command_queue queue,
                            const void *properties, cl_kernel handle, cl_uint dimensions,
                            const size_t *offset, const size_t *global, const size_t *local,
                            cl_uint waits, const void *wait_list, void *point, void *command)
{
    struct kernel *kernel = kernel_find(handle);
    if (kernel) {
        pthread_mutex_lock(&kernel->lock);
        arguments_supply_assert_params(kernel);
        pthread_mutex_unlock(&kernel->lock);
    }
    cl_int status =
        ((launch_recorder *)extension->real)(buffer, queue, properties, handle, dimensions, offset,
                                             global, local, waits, wait_list, point, command);
    if (!status && kernel && kernel->selected)
        unchecked_launch(kernel, 0, "it was recorded into a command buffer");
    return status;
}

const struct wrapping command_buffer_functions[] = {
    {"clCreateCommandBufferKHR", (any_function *)create},
    {"clRemapCommandBufferKHR", (any_function *)remap},
    {"clCommandNDRangeKernelKHR", (any_function *)record_launch},
    {0},
};
