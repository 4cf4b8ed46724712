#include "runtime/commands/waits.h"

#include "runtime/checks/checks.h"
#include "runtime/checks/hazards/events.h"
#include "runtime/checks/hazards/lock.h"
#include "runtime/collect/collect.h"
#include "runtime/commands/path.h"
#include "runtime/objects/lives.h"
#include "runtime/objects/user_events.h"
#include "runtime/quirks.h"

static cl_int finish(cl_command_queue queue, bool is_ours)
{
    struct command command = {
        .call = "clFinish", .queue = queue, .wait = WAIT_FOR_ALL, .is_ours = is_ours};
    struct ledger_wait wait = command_begin(&command);
    return command_end(&command, &wait, next.clFinish(queue));
}

cl_int hook_finish(cl_command_queue queue)
{
    return finish(queue, false);
}

cl_int finish_unasked(cl_command_queue queue)
{
    return finish(queue, true);
}

/* The checks see a wait for an event as a command of the event's queue. */
static void note_waited(cl_event event, cl_int status)
{
    struct command command = {.call = "clWaitForEvents",
                              .wait = WAIT,
                              .waits = 1,
                              .wait_list = &event,
                              .action = ACTION_WAIT_FOR_EVENT};
    next.clGetEventInfo(event, CL_EVENT_COMMAND_QUEUE, sizeof(cl_command_queue), &command.queue,
                        NULL);
    /* The host may have released the queue, so nothing else keeps its ledger alive. */
    if (!(command.ledger = ledger_find_and_hold(command.queue)))
        return;
    checks_see_command(&command, status);
    if (!status)
        ledger_note_waited(command.ledger, event);
    ledger_drop(command.ledger);
}

cl_int hook_wait_for_events(cl_uint count, const cl_event *events)
{
    cl_int status = next.clWaitForEvents(count, events);
    bool events_are_valid = !status || status == CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST ||
                            quirk_means_dead_queue(status);
    for (cl_uint i = 0; events_are_valid && i < count; i++) {
        note_waited(events[i], status);
        hazards_learn(events[i], status, "clWaitForEvents");
    }
    collect();
    return status;
}

cl_int hook_get_event_info(cl_event event, cl_event_info name, size_t size, void *value,
                           size_t *size_ret)
{
    cl_int status = next.clGetEventInfo(event, name, size, value, size_ret);
    /* The driver hands out the queue even after the host has released it. */
    if (!status && value && name == CL_EVENT_COMMAND_QUEUE)
        life_lend(*(cl_command_queue *)value);
    if (status || !value || name != CL_EVENT_COMMAND_EXECUTION_STATUS)
        return status;
    hazards_learn(event, *(cl_int *)value, "clGetEventInfo");
    if (*(cl_int *)value <= CL_COMPLETE) {
        note_waited(event, CL_SUCCESS);
        collect();
    }
    return status;
}

cl_int hook_get_event_profiling_info(cl_event event, cl_profiling_info name, size_t size,
                                     void *value, size_t *size_ret)
{
    cl_int status = next.clGetEventProfilingInfo(event, name, size, value, size_ret);
    /* Only a command that has ended has its times. */
    if (!status)
        hazards_learn(event, CL_COMPLETE, "clGetEventProfilingInfo");
    if (!status && name == CL_PROFILING_COMMAND_END)
        collect();
    return status;
}

cl_int hook_set_user_event_status(cl_event event, cl_int state)
{
    hazards_user_event_set(event, state);
    user_events_note_set(event, state);
    return next.clSetUserEventStatus(event, state);
}

cl_int hook_set_command_queue_property(cl_command_queue queue,
                                       cl_command_queue_properties properties, cl_bool enable,
                                       cl_command_queue_properties *before)
{
    cl_int status = next.clSetCommandQueueProperty(queue, properties, enable, before);
    if (!status && properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)
        hazards_give_up("a queue's order was changed");
    return status;
}

cl_int hook_enqueue_marker(cl_command_queue queue, cl_event *event)
{
    struct command command = {
        .call = "clEnqueueMarker", .queue = queue, .event = event, .action = ACTION_MARKER};
    struct ledger_wait wait = command_begin(&command);
    return command_end(&command, &wait, next.clEnqueueMarker(queue, event));
}

cl_int hook_enqueue_barrier(cl_command_queue queue)
{
    struct command command = {.call = "clEnqueueBarrier", .queue = queue, .action = ACTION_BARRIER};
    struct ledger_wait wait = command_begin(&command);
    return command_end(&command, &wait, next.clEnqueueBarrier(queue));
}

cl_int hook_enqueue_wait_for_events(cl_command_queue queue, cl_uint count, const cl_event *events)
{
    struct command command = {.call = "clEnqueueWaitForEvents",
                              .queue = queue,
                              .waits = count,
                              .wait_list = events,
                              .action = ACTION_BARRIER};
    struct ledger_wait wait = command_begin(&command);
    return command_end(&command, &wait, next.clEnqueueWaitForEvents(queue, count, events));
}
