#include "runtime/commands/callbacks.h"

#include "runtime/checks/hazards/destructors.h"
#include "runtime/checks/hazards/events.h"
#include "runtime/collect/background.h"
#include "runtime/collect/collect.h"
#include "runtime/objects/memory.h"
#include "runtime/process.h"

#include <stdlib.h>
#include <string.h>

struct callback {
    union {
        event_callback *on_event;
        memory_callback *on_memory;
        context_callback *on_context;
        program_callback *on_program;
        svm_callback *on_svm;
    };
    void *data;
    struct mark *mark; /* of the commands that the callback shows to have ended */
};

/* The copy is the driver's `user_data`, and lasts until the one call that it makes with it. */
static struct callback *keep(struct callback callback)
{
    struct callback *copy = malloc(sizeof *copy);
    return copy ? memcpy(copy, &callback, sizeof callback) : NULL;
}

static cl_int registered(struct callback *copy, cl_int status)
{
    if (!status)
        return status;
    hazards_drop_mark(copy->mark);
    free(copy);
    return status;
}

static struct callback enter_callback(void *copy)
{
    struct callback callback = *(struct callback *)copy;
    free(copy);
    must_not_block++;
    /* The callback may tell the host that a launch has ended, so a collection is due. */
    collect();
    return callback;
}

static void CL_CALLBACK on_event(cl_event event, cl_int state, void *copy)
{
    struct callback callback = enter_callback(copy);
    hazards_learn_mark(callback.mark, state);
    callback.on_event(event, state, callback.data);
    must_not_block--;
}

static void CL_CALLBACK on_memory(cl_mem memory, void *copy)
{
    struct callback callback = enter_callback(copy);
    hazards_learn_mark(callback.mark, CL_COMPLETE);
    callback.on_memory(memory, callback.data);
    must_not_block--;
}

static void CL_CALLBACK on_context(cl_context context, void *copy)
{
    struct callback callback = enter_callback(copy);
    hazards_learn_context(context);
    callback.on_context(context, callback.data);
    must_not_block--;
}

static void CL_CALLBACK on_program(cl_program program, void *copy)
{
    struct callback callback = enter_callback(copy);
    callback.on_program(program, callback.data);
    must_not_block--;
}

static void CL_CALLBACK on_svm(cl_command_queue queue, cl_uint count, void *pointers[], void *copy)
{
    struct callback callback = enter_callback(copy);
    hazards_learn_mark(callback.mark, CL_COMPLETE);
    callback.on_svm(queue, count, pointers, callback.data);
    must_not_block--;
}

/* In each of these, a NULL callback is passed on for the driver to refuse. */

cl_int hook_set_event_callback(cl_event event, cl_int state, event_callback *notify, void *data)
{
    struct callback *copy = keep((struct callback){.on_event = notify, .data = data});
    if (copy)
        copy->mark = hazards_hold_mark(event);
    return copy ? registered(copy,
                             next.clSetEventCallback(event, state, notify ? on_event : NULL, copy))
                : CL_OUT_OF_HOST_MEMORY;
}

cl_int hook_set_mem_object_destructor_callback(cl_mem memory, memory_callback *notify, void *data)
{
    struct callback *copy = keep((struct callback){.on_memory = notify, .data = data});
    if (copy)
        copy->mark = hazards_hold_memory_mark(memory);
    return copy ? registered(copy, next.clSetMemObjectDestructorCallback(
                                       memory, notify ? on_memory : NULL, copy))
                : CL_OUT_OF_HOST_MEMORY;
}

cl_int hook_set_context_destructor_callback(cl_context context, context_callback *notify,
                                            void *data)
{
    background_allow();
    struct callback *copy = keep((struct callback){.on_context = notify, .data = data});
    return copy ? registered(copy, next.clSetContextDestructorCallback(
                                       context, notify ? on_context : NULL, copy))
                : CL_OUT_OF_HOST_MEMORY;
}

cl_int hook_set_program_release_callback(cl_program program, program_callback *notify, void *data)
{
    struct callback *copy = keep((struct callback){.on_program = notify, .data = data});
    return copy ? registered(copy, next.clSetProgramReleaseCallback(
                                       program, notify ? on_program : NULL, copy))
                : CL_OUT_OF_HOST_MEMORY;
}

static struct mark *mark_before(cl_command_queue queue, cl_uint waits, const cl_event *wait_list)
{
    return hazards_hold_mark_before(
        &(struct command){.queue = queue, .waits = waits, .wait_list = wait_list});
}

/* The records go first, since the driver may give an address out again as soon as it
 * has the call. */
static cl_int free_svm(cl_command_queue queue, cl_uint count, void *pointers[], void *data,
                       cl_uint waits, const cl_event *wait_list, cl_event *event)
{
    struct storage *freed = NULL;
    for (cl_uint i = 0; pointers && i < count; i++)
        svm_set_aside(pointers[i], &freed);
    cl_int status =
        next.clEnqueueSVMFree(queue, count, pointers, NULL, data, waits, wait_list, event);
    svm_settle(freed, !status);
    return status;
}

cl_int hook_enqueue_svm_free(cl_command_queue queue, cl_uint count, void *pointers[],
                             svm_callback *release, void *data, cl_uint waits,
                             const cl_event *wait_list, cl_event *event)
{
    if (!release)
        return free_svm(queue, count, pointers, data, waits, wait_list, event);
    /* With a callback, the freeing is the host's own. */
    struct callback *copy = keep((struct callback){.on_svm = release, .data = data});
    if (copy)
        copy->mark = mark_before(queue, waits, wait_list);
    return copy ? registered(copy, next.clEnqueueSVMFree(queue, count, pointers, on_svm, copy,
                                                         waits, wait_list, event))
                : CL_OUT_OF_HOST_MEMORY;
}

/* A native kernel has no `user_data`, so the function travels in front of its block. */
struct native_call {
    native_kernel *function;
    bool has_block;
    struct mark *mark;
    max_align_t block[];
};

static void CL_CALLBACK on_native(void *block)
{
    struct native_call *call = block;
    must_not_block++;
    hazards_learn_mark(call->mark, CL_COMPLETE);
    call->function(call->has_block ? call->block : NULL);
    must_not_block--;
}

cl_int hook_enqueue_native_kernel(cl_command_queue queue, native_kernel *function, void *block,
                                  size_t size, cl_uint count, const cl_mem *buffers,
                                  const void **places, cl_uint waits, const cl_event *wait_list,
                                  cl_event *event)
{
    bool well_formed = function && !block == !size && !count == !places && (block || !count);
    if (!well_formed)
        return next.clEnqueueNativeKernel(queue, function, block, size, count, buffers, places,
                                          waits, wait_list, event);
    struct native_call *call = malloc(sizeof *call + size);
    const void **moved = calloc(count + 1, sizeof *moved);
    cl_int status = CL_OUT_OF_HOST_MEMORY;
    if (call && moved) {
        *call = (struct native_call){function, block, mark_before(queue, waits, wait_list)};
        if (block)
            memcpy(call->block, block, size);
        for (cl_uint i = 0; i < count; i++)
            moved[i] = (char *)call->block + ((const char *)places[i] - (const char *)block);
        status = next.clEnqueueNativeKernel(queue, on_native, call, sizeof *call + size, count,
                                            buffers, count ? moved : NULL, waits, wait_list, event);
        if (status)
            hazards_drop_mark(call->mark);
    }
    free(call);
    free(moved);
    return status;
}
