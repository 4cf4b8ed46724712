#include "runtime/intercept/extension_commands.h"

#include "runtime/checks/checks.h"
#include "runtime/collect/collect.h"
#include "runtime/commands/path.h"
#include "runtime/intercept/command_buffers.h"
#include "runtime/intercept/handles.h"

#define QUEUE cl_command_queue queue
#define EVENTS cl_uint waits, const cl_event *wait_list, cl_event *event
#define EVENTS_ waits, wait_list, event
#define LISTED(...) __VA_ARGS__
#define MIGRATES \
    .action = ACTION_MIGRATE, .discards = flags & CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED

/* Defines a wrapper. What follows its arguments gives members of the command. */
#define COMMAND(wrapper, parameters, arguments, ...)                            \
    static cl_int wrapper(const struct extension *extension, LISTED parameters) \
    {                                                                           \
        collect_if_due();                                                       \
        struct call call = {.name = extension->name, PARAMETERS arguments};     \
        cl_int status = call_begin(&call);                                      \
        if (status)                                                             \
            return status;                                                      \
        struct command command = {.call = extension->name,                      \
                                  .waits = waits,                               \
                                  .wait_list = wait_list,                       \
                                  .event = event,                               \
                                  __VA_ARGS__};                                 \
        if ((status = checks_refuse_command(&command)))                         \
            return status;                                                      \
        struct ledger_wait wait = command_begin(&command);                      \
        cl_int(*real) parameters = (__typeof__(real))extension->real;           \
        status = command_end(&command, &wait, real arguments);                  \
        call_end(&call, status);                                                \
        return status;                                                          \
    }

/* clang-format off */
COMMAND(copy, (QUEUE, cl_bool blocks, void *to, const void *from, size_t size, EVENTS), (queue, blocks, to, from, size, EVENTS_),
    .queue = queue, .wait = blocks ? WAIT_FOR_COPY : NO_WAIT, .is_svm_call = true,
    .action = ACTION_COPY, .from = area_of_pointer(from, size), .to = area_of_pointer(to, size))
COMMAND(fill, (QUEUE, void *to, const void *pattern, size_t pattern_size, size_t size, EVENTS), (queue, to, pattern, pattern_size, size, EVENTS_),
    .queue = queue, .is_svm_call = true, .action = ACTION_FILL, .to = area_of_pointer(to, size))
COMMAND(set, (QUEUE, void *to, cl_int value, size_t size, EVENTS), (queue, to, value, size, EVENTS_),
    .queue = queue, .is_svm_call = true, .action = ACTION_FILL, .to = area_of_pointer(to, size))
COMMAND(advise, (QUEUE, const void *pointer, size_t size, cl_bitfield how, EVENTS), (queue, pointer, size, how, EVENTS_),
    .queue = queue)
COMMAND(migrate_bytes, (QUEUE, void *pointer, size_t size, cl_bitfield flags, EVENTS), (queue, pointer, size, flags, EVENTS_),
    .queue = queue, .is_svm_call = true, MIGRATES, .object_count = 1, .pointers = &pointer, .sizes = &size)
COMMAND(migrate, (QUEUE, cl_uint count, const cl_mem *objects, cl_bitfield flags, EVENTS), (queue, count, objects, flags, EVENTS_),
    .queue = queue, MIGRATES, .object_count = count, .objects = objects)
COMMAND(acquire, (QUEUE, cl_uint count, const cl_mem *objects, EVENTS), (queue, count, objects, EVENTS_),
    .queue = queue, .object_count = count, .objects = objects)
COMMAND(release, (QUEUE, cl_uint count, const cl_mem *objects, EVENTS), (queue, count, objects, EVENTS_),
    .queue = queue, .object_count = count, .objects = objects, .action = ACTION_HANDOVER)
COMMAND(replay, (cl_uint count, cl_command_queue *queues, void *buffer, EVENTS), (count, queues, buffer, EVENTS_),
    .queue = command_buffer_queue(buffer, count, queues), .action = ACTION_UNKNOWN)
/* clang-format on */

static cl_int replay_command_buffer(const struct extension *extension, cl_uint count,
                                    cl_command_queue *queues, void *buffer, EVENTS)
{
    checks_expect_unseen_writes(extension->name);
    return replay(extension, count, queues, buffer, EVENTS_);
}

#define SHARED                                                                           \
    "@(D3D1[01]ObjectsKHR|DX9ObjectsINTEL|DX9MediaSurfacesKHR|VA_APIMediaSurfacesINTEL|" \
    "ExternalMemObjectsKHR|GrallocObjectsIMG)"

const struct wrapping extension_commands[] = {
    {"clEnqueueMemcpyINTEL", (any_function *)copy},
    {"clEnqueueMemFillINTEL", (any_function *)fill},
    {"clEnqueueMemsetINTEL", (any_function *)set},
    {"clEnqueueMemAdviseINTEL", (any_function *)advise},
    {"clEnqueueMigrateMemINTEL", (any_function *)migrate_bytes},
    {"clEnqueueMigrateMemObjectEXT", (any_function *)migrate},
    {"clEnqueueAcquire" SHARED, (any_function *)acquire},
    {"clEnqueueRelease" SHARED, (any_function *)release},
    {"clEnqueueCommandBufferKHR", (any_function *)replay_command_buffer},
    {0},
};
