#include "runtime/commands/waits.h"

#include "runtime/checks/checks.h"
#include "runtime/collect/collect.h"
#include "runtime/commands/path.h"
#include "runtime/quirks.h"

cl_int hook_finish(cl_command_queue queue)
{
    struct command command = {.call = "clFinish", .queue = queue, .wait = WAIT_FOR_ALL};
    struct ledger_wait wait = command_begin(&command);
    return command_end(&command, &wait, next.clFinish(queue));
}

/* The checks see a wait for an event as a command of the event's queue. */
static void note_waited(cl_event event, cl_int status)
{
    struct command command = {
        .call = "clWaitForEvents", .wait = WAIT, .waits = 1, .wait_list = &event};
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
    for (cl_uint i = 0; events_are_valid && i < count; i++)
        note_waited(events[i], status);
    collect();
    return status;
}

cl_int hook_get_event_info(cl_event event, cl_event_info name, size_t size, void *value,
                           size_t *size_ret)
{
    cl_int status = next.clGetEventInfo(event, name, size, value, size_ret);
    if (!status && value && name == CL_EVENT_COMMAND_EXECUTION_STATUS &&
        *(cl_int *)value <= CL_COMPLETE) {
        note_waited(event, CL_SUCCESS);
        collect();
    }
    return status;
}

cl_int hook_get_event_profiling_info(cl_event event, cl_profiling_info name, size_t size,
                                     void *value, size_t *size_ret)
{
    cl_int status = next.clGetEventProfilingInfo(event, name, size, value, size_ret);
    if (!status && name == CL_PROFILING_COMMAND_END)
        collect();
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
