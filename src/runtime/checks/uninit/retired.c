#include "runtime/checks/uninit/retired.h"

#include "base/lock.h"
#include "runtime/objects/contexts.h"
#include "runtime/objects/registry.h"

#include <string.h>

/* Together they take at most that part of a device's memory. */
enum { MOST_RETIRED = 64, PARTS_OF_MEMORY = 64 };

static struct shadow_memory retired[MOST_RETIRED]; /* the oldest first */
static size_t count, bytes;
static uint64_t era;

static void forget_retired(void)
{
    count = bytes = 0;
    era++;
}
AFTER_FORK(forget_retired);

static struct shadow_memory take(size_t at)
{
    const struct shadow_memory memory = retired[at];
    memmove(retired + at, retired + at + 1, (--count - at) * sizeof *retired);
    bytes -= memory.size;
    return memory;
}

static void free_oldest(void)
{
    struct shadow_memory oldest = take(0);
    shadow_memory_free(&oldest);
}

/* We learn of a queue's end only if it is the host's. */
static bool is_hosts_and_in_order(cl_command_queue queue)
{
    cl_command_queue_properties properties;
    return object_find(queue, OBJECT_QUEUE) &&
           !next.clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES, sizeof properties, &properties,
                                       NULL) &&
           !(properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
}

cl_int shadow_memory_make(struct shadow_memory *memory, cl_command_queue queue)
{
    cl_int status = CL_SUCCESS;
    for (size_t at = count; at--;)
        if (retired[at].only_queue == queue && retired[at].size == memory->size) {
            *memory = take(at);
            return status;
        }
    memory->buffer =
        next.clCreateBuffer(memory->context, CL_MEM_READ_WRITE, memory->size, NULL, &status);
    if (memory->buffer)
        context_add_own(memory->context);
    memory->only_queue = is_hosts_and_in_order(queue) ? queue : NULL;
    memory->era = era;
    return status;
}

void shadow_memory_free(struct shadow_memory *memory)
{
    if (!memory->buffer)
        return;
    next.clReleaseMemObject(memory->buffer);
    context_remove_own(memory->context);
    memory->buffer = NULL;
}

void shadow_memory_retire(struct shadow_memory *memory)
{
    cl_ulong room = 0;
    if (memory->buffer && memory->only_queue && memory->era == era)
        next.clGetDeviceInfo(memory->device, CL_DEVICE_GLOBAL_MEM_SIZE, sizeof room, &room, NULL);
    room /= PARTS_OF_MEMORY;
    if (memory->size >= room) {
        shadow_memory_free(memory);
        return;
    }
    while (count == MOST_RETIRED || bytes + memory->size > room)
        free_oldest();
    retired[count++] = *memory;
    bytes += memory->size;
    memory->buffer = NULL;
}

void retired_shadows_free(void)
{
    while (count)
        free_oldest();
    era++;
}
