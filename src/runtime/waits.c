#include "runtime/waits.h"

#include "classert.h"
#include "report/record.h"
#include "report/report.h"
#include "runtime/collect.h"
#include "runtime/gates.h"
#include "runtime/process.h"
#include "runtime/queues.h"

#include <stdlib.h>
#include <utlist.h>

enum { NVIDIA_ILLEGAL_ACCESS = -9999 };

/* How drivers say that a kernel has killed its queue. */
static bool is_death(cl_int status)
{
    return status == CL_OUT_OF_RESOURCES || status == CL_INVALID_COMMAND_QUEUE ||
           status == NVIDIA_ILLEGAL_ACCESS ||
           (status == CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST && !gates_failed());
}

static void report_death(struct queue *queue, const char *call, cl_int status)
{
    if (!queue || !is_death(status) || !(options.checks & kind_bit(KIND_API)))
        return;
    json_t *record = NULL;
    pthread_mutex_lock(&queue->lock);
    uint64_t count = queue->launches - queue->waited;
    bool in_flight = count;
    if (in_flight) {
        const struct recent *last = &queue->recent[(queue->launches - 1) % RECENT_LAUNCHES];
        record = record_new(KIND_API, "", NULL, last->kernel);
        record_set_number(record, "launch", last->number);
        record_say(record, "%s returned %s, with %llu launch%s in flight", call,
                   classert_error_name(status), (unsigned long long)count, count == 1 ? "" : "es");
        json_object_set_new(record, "error", json_string(classert_error_name(status)));
    }
    if (count > RECENT_LAUNCHES) {
        record_note(record, "the last %d of them:", RECENT_LAUNCHES);
        count = RECENT_LAUNCHES;
    }
    for (; count; count--) {
        const struct recent *recent = &queue->recent[(queue->launches - count) % RECENT_LAUNCHES];
        record_note(record, "launch %llu: %s", (unsigned long long)recent->number, recent->kernel);
    }
    queue->waited = queue->launches;
    pthread_mutex_unlock(&queue->lock);
    if (in_flight)
        report(record);
}

/* For when a wait cannot tell whether the launches have ended. Headers that were asked for may
 * still be on their way, so those logs end later. */
static void leave_to_events(struct queue *queue)
{
    struct log *log;
    DL_FOREACH (queue->pending, log)
        if (log->fetched) {
            log->fetched = 0;
            log_set_end(log, NULL, log->time);
        }
    queue_end_logs(queue);
}

struct command command_begin(cl_command_queue handle, enum wait wait, cl_uint waits,
                             const cl_event *wait_list)
{
    gates_note(waits, wait_list);
    struct command command = {.queue = queue_find(handle), .wait = wait};
    struct queue *queue = command.queue;
    if (!queue)
        return command;
    if (wait != NO_WAIT && !must_not_block)
        queue_pin(queue);
    pthread_mutex_lock(&queue->lock);
    /* On an out-of-order queue, a command says nothing of the launches before it. */
    if (wait == WAIT_FOR_ALL || !queue->out_of_order)
        command.launches = queue->launches;
    /* A host takes a blocking write to have waited, so we do, unless that might never end. */
    command.drains = wait != NO_WAIT && !(wait == WAIT_FOR_COPY && gates_may_hold(queue->time));
    if (command.drains && command.launches) {
        struct log *log;
        queue->awaited = command.launches;
        DL_FOREACH (queue->pending, log)
            if (!must_not_block)
                queue_prefetch(queue, log);
        if (queue->lags || (wait == WAIT_FOR_COPY && queue->pending))
            command.drains = !must_not_block &&
                             !next.clEnqueueMarkerWithWaitList(handle, 0, NULL, &command.marker);
    }
    if (wait != NO_WAIT && !command.drains && command.launches)
        leave_to_events(queue);
    queue->time = gates_now();
    pthread_mutex_unlock(&queue->lock);
    return command;
}

void command_end(const struct command *command, const char *call, cl_int status,
                 const cl_event *event)
{
    struct queue *queue = command->queue;
    bool waited = !status && !(command->marker && next.clWaitForEvents(1, &command->marker));
    if (command->marker)
        next.clReleaseEvent(command->marker);
    if (queue && (command->drains || (event && !status))) {
        pthread_mutex_lock(&queue->lock);
        if (!command->drains)
            queue_add_event(queue, command->launches, *event);
        else if (!waited)
            leave_to_events(queue);
        else if (command->launches > queue->ended)
            queue->ended = command->launches;
        queue->waited = queue->ended > queue->waited ? queue->ended : queue->waited;
        pthread_mutex_unlock(&queue->lock);
    }
    if (command->wait != NO_WAIT) {
        report_death(queue, call, status);
        collect();
    }
}

cl_int hook_finish(cl_command_queue handle)
{
    struct command command = command_begin(handle, WAIT_FOR_ALL, 0, NULL);
    cl_int status = next.clFinish(handle);
    command_end(&command, "clFinish", status, NULL);
    return status;
}

static void note_waited(cl_event event, cl_int status)
{
    cl_command_queue handle = NULL;
    next.clGetEventInfo(event, CL_EVENT_COMMAND_QUEUE, sizeof(cl_command_queue), &handle, NULL);
    /* The host may have released the queue, so the handle is looked up and not trusted. */
    struct queue *queue = queue_borrow(handle);
    if (!queue)
        return;
    report_death(queue, "clWaitForEvents", status);
    pthread_mutex_lock(&queue->lock);
    for (uint64_t at = status || queue->out_of_order ? 0 : queue->launches;
         at > queue->waited && queue->launches - at < RECENT_LAUNCHES; at--)
        if (queue->recent[(at - 1) % RECENT_LAUNCHES].event == event)
            queue->waited = at;
    pthread_mutex_unlock(&queue->lock);
    queue->borrowers--;
}

cl_int hook_wait_for_events(cl_uint count, const cl_event *events)
{
    cl_int status = next.clWaitForEvents(count, events);
    for (cl_uint i = 0; (!status || is_death(status)) && i < count; i++)
        note_waited(events[i], status);
    collect();
    return status;
}

cl_int hook_get_event_info(cl_event event, cl_event_info name, size_t size, void *value,
                           size_t *size_ret)
{
    cl_int status = next.clGetEventInfo(event, name, size, value, size_ret);
    if (!status && value && name == CL_EVENT_COMMAND_EXECUTION_STATUS &&
        *(cl_int *)value <= CL_COMPLETE)
        collect();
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

struct callback {
    void(CL_CALLBACK *notify)(cl_event, cl_int, void *);
    void *data;
};

static void CL_CALLBACK call_host(cl_event event, cl_int state, void *held)
{
    struct callback callback = *(struct callback *)held;
    free(held);
    must_not_block++;
    collect();
    callback.notify(event, state, callback.data);
    must_not_block--;
}

cl_int hook_set_event_callback(cl_event event, cl_int state,
                               void(CL_CALLBACK *notify)(cl_event, cl_int, void *), void *data)
{
    if (!notify)
        return next.clSetEventCallback(event, state, notify, data);
    struct callback *callback = malloc(sizeof *callback);
    if (!callback)
        return CL_OUT_OF_HOST_MEMORY;
    *callback = (struct callback){notify, data};
    cl_int status = next.clSetEventCallback(event, state, call_host, callback);
    if (status)
        free(callback);
    return status;
}

cl_int hook_enqueue_marker(cl_command_queue handle, cl_event *event)
{
    struct command command = command_begin(handle, NO_WAIT, 0, NULL);
    cl_int status = next.clEnqueueMarker(handle, event);
    command_end(&command, "clEnqueueMarker", status, event);
    return status;
}

cl_int hook_enqueue_wait_for_events(cl_command_queue handle, cl_uint count, const cl_event *events)
{
    command_begin(handle, NO_WAIT, count, events);
    return next.clEnqueueWaitForEvents(handle, count, events);
}

/* What is still in flight is collected later, through the events that its logs hold. */
static void let_go(struct queue *queue, bool alive)
{
    pthread_mutex_lock(&queue->lock);
    if (alive && !queue_end_logs(queue) && !must_not_block && !gates_may_hold(queue->time)) {
        /* With no marker, this is the last chance to learn that the launches have ended. */
        pthread_mutex_unlock(&queue->lock);
        cl_int status = next.clFinish(queue->handle);
        pthread_mutex_lock(&queue->lock);
        queue->ended = status ? queue->ended : queue->launches;
    }
    queue->handle = NULL;
    pthread_mutex_unlock(&queue->lock);
}

/* A record can outlast its queue if the host took a reference from an event after its last release.
 */
static cl_command_queue created(cl_command_queue handle)
{
    while (queue_find(handle)) {
        struct queue *stale = queue_count_reference(handle, -1);
        if (stale)
            let_go(stale, false);
    }
    return handle;
}

cl_command_queue hook_create_command_queue(cl_context context, cl_device_id device,
                                           cl_command_queue_properties properties, cl_int *status)
{
    return created(next.clCreateCommandQueue(context, device, properties, status));
}

cl_command_queue hook_create_command_queue_with_properties(cl_context context, cl_device_id device,
                                                           const cl_queue_properties *properties,
                                                           cl_int *status)
{
    return created(next.clCreateCommandQueueWithProperties(context, device, properties, status));
}

cl_int hook_retain_command_queue(cl_command_queue handle)
{
    cl_int status = next.clRetainCommandQueue(handle);
    if (!status && queue_get(handle))
        queue_count_reference(handle, 1);
    return status;
}

cl_int hook_release_command_queue(cl_command_queue handle)
{
    struct queue *queue = queue_count_reference(handle, -1);
    if (queue)
        let_go(queue, true);
    cl_int status = next.clReleaseCommandQueue(handle);
    if (queue)
        collect();
    return status;
}

/* PoCL's buffers keep the last event that used them, and so its queue. */
cl_int hook_get_command_queue_info(cl_command_queue handle, cl_command_queue_info name, size_t size,
                                   void *value, size_t *size_ret)
{
    struct queue *queue = name == CL_QUEUE_REFERENCE_COUNT ? queue_find(handle) : NULL;
    if (queue) {
        pthread_mutex_lock(&queue->lock);
        queue_drop_spares(queue);
        pthread_mutex_unlock(&queue->lock);
    }
    return next.clGetCommandQueueInfo(handle, name, size, value, size_ret);
}

/* Our logs would keep the context alive. */
cl_int hook_release_context(cl_context context)
{
    collect();
    return next.clReleaseContext(context);
}
