#include "runtime/checks/hazards/order.h"

#include "runtime/checks/hazards/lock.h"
#include "runtime/objects/lives.h"

#include <stdlib.h>
#include <utlist.h>

static struct queue_order *queues;

/* Most commands go to the same queue as the one before. */
static cl_command_queue last_handle;
static struct queue_order *last_queue;

struct queue_order *order_of_queue(cl_command_queue handle)
{
    if (handle != last_handle || !last_queue)
        last_queue = (struct queue_order *)life_attachment(handle, OBJECT_QUEUE);
    last_handle = handle;
    return last_queue;
}

static void end_queue(struct attachment *attachment)
{
    hazards_lock();
    last_queue = NULL;
    DL_DELETE(queues, (struct queue_order *)attachment);
    free(attachment);
    hazards_unlock();
}

struct mark *order_of_event(cl_event handle)
{
    return (struct mark *)life_attachment(handle, OBJECT_EVENT);
}

static cl_device_id whole_device(cl_device_id device)
{
    cl_device_id parent = NULL;
    next.clGetDeviceInfo(device, CL_DEVICE_PARENT_DEVICE, sizeof(cl_device_id), &parent, NULL);
    return parent ? whole_device(parent) : device;
}

static bool describe_queue(struct queue_order *queue, cl_command_queue handle)
{
    cl_command_queue_properties properties;
    if (next.clGetCommandQueueInfo(handle, CL_QUEUE_PROPERTIES, sizeof properties, &properties,
                                   NULL) ||
        next.clGetCommandQueueInfo(handle, CL_QUEUE_CONTEXT, sizeof(cl_context), &queue->context,
                                   NULL) ||
        next.clGetCommandQueueInfo(handle, CL_QUEUE_DEVICE, sizeof(cl_device_id), &queue->device,
                                   NULL))
        return false;
    queue->is_out_of_order = properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
    queue->device = whole_device(queue->device);
    return true;
}

void order_meet_queue(cl_command_queue handle)
{
    static uint64_t numbers;
    struct queue_order *queue = handle ? calloc(1, sizeof *queue) : NULL;
    if (!queue || !describe_queue(queue, handle)) {
        free(queue);
        return;
    }
    queue->attachment.end = end_queue;
    hazards_lock();
    queue->number = ++numbers;
    if (life_attach(handle, OBJECT_QUEUE, &queue->attachment))
        DL_APPEND(queues, queue);
    else
        free(queue);
    hazards_unlock();
}

static bool add_event(struct clock *before, cl_event event)
{
    struct mark *mark = order_of_event(event);
    if (mark && mark->is_unset) {
        if (!mark->own.time)
            mark->own = gate_close();
        clock_add(before, mark->own);
        return mark->own.time;
    }
    if (mark && mark->moment)
        clock_add_moment(before, mark->moment);
    else
        clock_add_all(before);
    return true;
}

bool order_before(const struct command *command, const struct queue_order *queue,
                  struct clock *before)
{
    bool is_marker = command->action == ACTION_MARKER || command->action == ACTION_BARRIER;
    bool follows_all =
        !queue->is_out_of_order || command->wait == WAIT_FOR_ALL || (is_marker && !command->waits);
    clock_copy(before, follows_all ? &queue->all : &queue->barrier);
    for (cl_uint i = 0; command->wait_list && i < command->waits; i++)
        if (!add_event(before, command->wait_list[i]))
            return false;
    return true;
}

void order_add_until(struct clock *clock, uint64_t number, uint64_t time)
{
    static struct clock all;
    const struct queue_order *queue;
    DL_SEARCH_SCALAR(queues, queue, number, number);
    if (!queue)
        clock_add_all(&all);
    clock_add_until(clock, queue ? &queue->all : &all, time);
}

void order_enter(const struct command *command, struct queue_order *queue,
                 const struct clock *clock)
{
    clock_add_clock(&queue->all, clock);
    if (command->action == ACTION_BARRIER)
        clock_add_clock(&queue->barrier, clock);
}
