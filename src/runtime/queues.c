#include "runtime/queues.h"

#include "base/lock.h"
#include "runtime/contexts.h"
#include "runtime/gates.h"
#include "runtime/process.h"
#include "sites/layout.h"

#include <stdlib.h>
#include <string.h>
#include <utlist.h>

/* With the usual room for PRINT, these stay under 16 MiB. */
enum { MOST_LOGS = 6 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct queue *by_handle, *queues;

struct queue *queue_find(cl_command_queue handle)
{
    struct queue *queue;
    pthread_mutex_lock(&lock);
    HASH_FIND_PTR(by_handle, &handle, queue);
    pthread_mutex_unlock(&lock);
    return queue;
}

struct queue *queue_borrow(cl_command_queue handle)
{
    struct queue *queue;
    pthread_mutex_lock(&lock);
    HASH_FIND_PTR(by_handle, &handle, queue);
    if (queue)
        queue->borrowers++;
    pthread_mutex_unlock(&lock);
    return queue;
}

struct queue *queue_get(cl_command_queue handle)
{
    struct queue *queue = queue_find(handle), *rival, made = {.handle = handle, .references = 1};
    cl_command_queue_properties properties;
    if (queue || !handle ||
        next.clGetCommandQueueInfo(handle, CL_QUEUE_CONTEXT, sizeof(cl_context), &made.context,
                                   NULL) ||
        next.clGetCommandQueueInfo(handle, CL_QUEUE_DEVICE, sizeof(cl_device_id), &made.device,
                                   NULL) ||
        next.clGetCommandQueueInfo(handle, CL_QUEUE_PROPERTIES, sizeof properties, &properties,
                                   NULL) ||
        !(queue = malloc(sizeof *queue)))
        return queue;
    *queue = made;
    queue->out_of_order = properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
    queue->lags = device_is_of(queue->device, "rusticl");
    lock_init_recursive(&queue->lock);
    pthread_mutex_lock(&lock);
    HASH_FIND_PTR(by_handle, &handle, rival);
    if (!rival)
        HASH_ADD_PTR(by_handle, handle, queue);
    bool added = !rival && HASH_ADDED(queue);
    if (added)
        DL_APPEND(queues, queue);
    pthread_mutex_unlock(&lock);
    if (added)
        queue->holds_context = context_hold(queue->context);
    else
        free(queue);
    return added ? queue : rival;
}

struct queue *queue_after(const struct queue *queue)
{
    pthread_mutex_lock(&lock);
    struct queue *following = queue ? queue->next : queues;
    pthread_mutex_unlock(&lock);
    return following;
}

struct queue *queue_count_reference(cl_command_queue handle, int change)
{
    struct queue *queue;
    pthread_mutex_lock(&lock);
    HASH_FIND_PTR(by_handle, &handle, queue);
    bool last = queue && !(queue->references += (unsigned)change);
    if (last)
        HASH_DEL(by_handle, queue);
    pthread_mutex_unlock(&lock);
    return last ? queue : NULL;
}

void queues_disown(void)
{
    pthread_mutex_init(&lock, NULL);
    for (struct queue *queue = queues; queue; queue = queue->next) {
        lock_init_recursive(&queue->lock);
        queue->pending = queue->spare = NULL;
        queue->holds_context = false;
        queue->reader = NULL;
        queue->pinned = NULL;
        queue->headers = NULL;
    }
}

void queue_drop_spares(struct queue *queue)
{
    struct log *log, *following;
    DL_FOREACH_SAFE (queue->spare, log, following) {
        log_free(log);
        queue->log_count--;
    }
    queue->spare = NULL;
    if (!queue->log_count)
        queue->headers_given = 0;
}

void queue_free(struct queue *queue)
{
    pthread_mutex_lock(&lock);
    DL_DELETE(queues, queue);
    pthread_mutex_unlock(&lock);
    queue_drop_spares(queue);
    if (queue->pinned) {
        next.clEnqueueUnmapMemObject(queue->reader, queue->pinned, queue->headers, 0, NULL, NULL);
        next.clFinish(queue->reader);
        next.clReleaseMemObject(queue->pinned);
    }
    if (queue->reader)
        next.clReleaseCommandQueue(queue->reader);
    context_count_own(queue->context, -(queue->pinned != NULL) - (queue->reader != NULL));
    if (queue->holds_context)
        context_drop(queue->context);
    pthread_mutex_destroy(&queue->lock);
    free(queue);
}

static bool can_join(const struct queue *queue, const struct log *log, const struct need *need)
{
    return (!log->last || log->last > queue->awaited) && log_fits(log, need);
}

/* A log that no launch has entered yet, or that the host cannot learn of before it learns of all.
 */
static bool is_open(const struct queue *queue, const struct log *log)
{
    return !log->last || (!queue->out_of_order && !log->first);
}

static bool can_share(const struct queue *queue, const struct log *log, const struct need *need)
{
    /* A new user event would hold back the report of the launches in front of it. */
    if (!can_join(queue, log, need) ||
        (log->time != gates_now() && queue->log_count < 2 * MOST_LOGS))
        return false;
    /* Taking turns must not block, or fail, a launch that would otherwise run. */
    return !queue->out_of_order || (!gates_may_have_failed(log->time) &&
                                    (!gates_may_hold(log->time) || log_is_no_delay(log, need)));
}

static struct log *log_to_share(const struct queue *queue, const struct need *need)
{
    struct log *log, *best = NULL;
    if (queue->log_count < MOST_LOGS)
        return NULL;
    DL_FOREACH (queue->pending, log)
        if (can_share(queue, log, need) &&
            (!best || (queue->out_of_order ? log->last < best->last : log->last > best->last)))
            best = log;
    return best;
}

struct log *queue_take_log(struct queue *queue, const struct need *need, cl_int *status)
{
    struct log *log;
    *status = CL_SUCCESS;
    if (!queue->out_of_order || queue->log_count <= MOST_LOGS)
        DL_FOREACH (queue->pending, log)
            if (is_open(queue, log) && can_join(queue, log, need))
                return log;
    DL_FOREACH (queue->spare, log)
        if (log_fits(log, need))
            break;
    if (log) {
        DL_DELETE(queue->spare, log);
    } else if ((log = log_to_share(queue, need))) {
        return log;
    } else if ((log = log_new(queue->context, need, status))) {
        queue->log_count++;
        cl_int ignored;
        if (!must_not_block && bell_is_possible(queue->device) && queue_reader(queue, &ignored))
            bell_make(&log->bell, queue->context, queue->device, queue->reader);
    } else {
        return NULL;
    }
    DL_APPEND(queue->pending, log);
    return log;
}

void queue_return_log(struct queue *queue, struct log *log, bool usable)
{
    if (usable && (queue->log_count <= MOST_LOGS || log->header || !queue->spare)) {
        log_forget_launches(log);
        DL_PREPEND(queue->spare, log);
    } else {
        queue->log_count--;
        log_free(log);
    }
}

void queue_add_launch(struct queue *queue, struct log *log, cl_event event, const char *kernel,
                      uint64_t number)
{
    struct recent *recent = &queue->recent[queue->launches++ % RECENT_LAUNCHES];
    *(char *)mempcpy(recent->kernel, kernel, strnlen(kernel, sizeof recent->kernel - 1)) = 0;
    recent->number = number;
    recent->event = event;
    queue->time = gates_now();
    if (log) {
        log->last = queue->launches;
        log_set_end(log, event, queue->time);
    }
    queue_add_event(queue, queue->launches, event);
}

void queue_add_event(struct queue *queue, uint64_t launches, cl_event event)
{
    struct log *log;
    if (!event || queue->out_of_order)
        return;
    DL_FOREACH (queue->pending, log) {
        if (log->end || !log->last)
            continue;
        if (log->last <= launches)
            log_set_end(log, event, queue->time);
        else
            log_set_first(log, event);
    }
}

bool queue_end_logs(struct queue *queue)
{
    struct log *log;
    cl_event marker = NULL;
    LL_SEARCH_SCALAR(queue->pending, log, end, NULL);
    if (!queue->handle || !queue->pending)
        return !log;
    if (log && next.clEnqueueMarkerWithWaitList(queue->handle, 0, NULL, &marker))
        return false;
    if (marker) {
        queue_add_event(queue, queue->launches, marker);
        next.clReleaseEvent(marker);
    }
    /* Oclgrind runs the commands inside this call, and would never get past a user event. */
    if (!gates_may_hold(queue->time))
        next.clFlush(queue->handle);
    return true;
}

cl_command_queue queue_reader(struct queue *queue, cl_int *status)
{
    *status = CL_SUCCESS;
    if (!queue->reader &&
        (queue->reader = next.clCreateCommandQueue(queue->context, queue->device, 0, status)))
        context_count_own(queue->context, 1);
    return queue->reader;
}

/* Reading into pageable memory would cost several times a launch. */
void queue_pin(struct queue *queue)
{
    size_t size = sizeof(uint32_t) * MOST_LOGS * CLASSERT_HEADER_WORDS;
    cl_int status;
    pthread_mutex_lock(&queue->lock);
    bool wanted = queue->pending && !queue->out_of_order && !queue->lags && !queue->tried_to_pin;
    cl_command_queue reader = wanted ? queue_reader(queue, &status) : NULL;
    queue->tried_to_pin |= wanted;
    pthread_mutex_unlock(&queue->lock);
    cl_mem pinned =
        reader ? next.clCreateBuffer(queue->context, CL_MEM_ALLOC_HOST_PTR, size, NULL, NULL)
               : NULL;
    if (!pinned)
        return;
    uint32_t *headers = next.clEnqueueMapBuffer(reader, pinned, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE,
                                                0, size, 0, NULL, NULL, NULL);
    if (!headers) {
        next.clReleaseMemObject(pinned);
        return;
    }
    context_count_own(queue->context, 1);
    pthread_mutex_lock(&queue->lock);
    queue->pinned = pinned;
    queue->headers = headers;
    pthread_mutex_unlock(&queue->lock);
}

void queue_prefetch(struct queue *queue, struct log *log)
{
    if (queue->out_of_order || log->bell.buffer || log->fetched == log->last)
        return;
    if (!log->header && queue->headers && queue->headers_given < MOST_LOGS)
        log->header = queue->headers + (size_t)CLASSERT_HEADER_WORDS * queue->headers_given++;
    if (log->header && !next.clEnqueueReadBuffer(queue->handle, log->buffer, CL_FALSE, 0,
                                                 sizeof(uint32_t) * CLASSERT_HEADER_WORDS,
                                                 log->header, 0, NULL, NULL))
        log->fetched = log->last;
}
