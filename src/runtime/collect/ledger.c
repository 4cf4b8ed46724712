#include "runtime/collect/ledger.h"

#include "base/lock.h"
#include "runtime/objects/contexts.h"
#include "runtime/objects/user_events.h"
#include "runtime/prepare/spares.h"
#include "runtime/process.h"
#include "runtime/quirks.h"

#include <stdlib.h>
#include <string.h>
#include <utlist.h>

PROCESS_LOCK(list_lock);
static struct ledger *ledgers;

struct ledger *ledger_new(cl_command_queue queue)
{
    cl_command_queue_properties properties;
    struct ledger *ledger = calloc(1, sizeof *ledger);
    if (!ledger ||
        next.clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof(cl_context), &ledger->context,
                                   NULL) ||
        next.clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof(cl_device_id), &ledger->device,
                                   NULL) ||
        next.clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES, sizeof properties, &properties,
                                   NULL)) {
        free(ledger);
        return NULL;
    }
    ledger->queue = ledger->open_queue = queue;
    ledger->out_of_order = properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
    ledger->late_events = device_has_quirk(ledger->device, QUIRK_LATE_EVENTS);
    ledger->wants_bell = device_has_quirk(ledger->device, QUIRK_HOST_BUFFERS);
    ledger->may_share_memory = device_has_quirk(ledger->device, QUIRK_WORKS_IN_PLACE);
    ledger->runs_in_flush = device_has_quirk(ledger->device, QUIRK_RUNS_IN_FLUSH);
    ledger->watch.hides_start = device_has_quirk(ledger->device, QUIRK_HIDES_START);
    ledger->watch.out_of_order = ledger->out_of_order;
    ledger->watch.running_is_wrong = ledger->late_events;
    ledger->flight = tally_take_flight(tally);
    if (!ledger->flight)
        ledger->flight = &ledger->own_flight;
    ledger->holds_context = context_hold(ledger->context);
    spares_open(ledger->context);
    ledger->holders = 1;
    lock_init_recursive(&ledger->lock);
    pthread_mutex_lock(&list_lock);
    DL_APPEND(ledgers, ledger);
    pthread_mutex_unlock(&list_lock);
    return ledger;
}

void ledger_leave_tally(struct ledger *ledger)
{
    pthread_mutex_lock(&ledger->lock);
    struct flight *shared = ledger->flight;
    if (shared != &ledger->own_flight) {
        memcpy(&ledger->own_flight, shared, sizeof *shared);
        ledger->flight = &ledger->own_flight;
        shared->process = 0;
    }
    pthread_mutex_unlock(&ledger->lock);
}

static bool context_has_ledger(cl_context context)
{
    const struct ledger *found;
    pthread_mutex_lock(&list_lock);
    LL_SEARCH_SCALAR(ledgers, found, context, context);
    pthread_mutex_unlock(&list_lock);
    return found;
}

static void ledger_free(struct ledger *ledger)
{
    struct log *log, *following;
    ledger_leave_tally(ledger);
    watch_forget(&ledger->watch, UINT64_MAX, NULL, NULL);
    DL_FOREACH_SAFE (ledger->spare, log, following)
        log_free(log);
    bell_free(&ledger->next_bell);
    for (enum kind kind = 0; kind < KIND_COUNT; kind++)
        scratch_free(&ledger->scratches[kind], ledger->context);
    if (ledger->headers.buffer) {
        next.clEnqueueUnmapMemObject(ledger->reader, ledger->headers.buffer, ledger->headers.words,
                                     0, NULL, NULL);
        next.clFinish(ledger->reader);
        next.clReleaseMemObject(ledger->headers.buffer);
        context_remove_own(ledger->context);
    }
    if (ledger->trial.buffer) {
        next.clFinish(ledger->reader);
        next.clReleaseMemObject(ledger->trial.buffer);
        context_remove_own(ledger->context);
    }
    if (ledger->reader) {
        next.clReleaseCommandQueue(ledger->reader);
        context_remove_own(ledger->context);
    }
    if (!context_has_ledger(ledger->context)) {
        spares_close(ledger->context);
        context_free_svm(ledger->context);
    }
    if (ledger->holds_context)
        context_drop(ledger->context);
    pthread_mutex_destroy(&ledger->lock);
    free(ledger);
}

/* Freeing waits for the driver, so where that is not allowed it is left to the next walk. */
void ledger_drop(struct ledger *ledger)
{
    pthread_mutex_lock(&list_lock);
    bool unused =
        !--ledger->holders && !ledger->pending && !ledger->last_command && !must_not_block;
    if (unused)
        DL_DELETE(ledgers, ledger); /* NOLINT(clang-analyzer-core.NullDereference): it is listed */
    pthread_mutex_unlock(&list_lock);
    if (unused)
        ledger_free(ledger);
}

void ledger_close(struct ledger *ledger, bool alive)
{
    pthread_mutex_lock(&ledger->lock);
    if (alive && !ledger_end_logs(ledger) && !must_not_block &&
        !user_events_may_block(ledger->time)) {
        /* With no marker, this is the last chance to learn that the launches have ended. */
        pthread_mutex_unlock(&ledger->lock);
        cl_int status = next.clFinish(ledger->queue);
        pthread_mutex_lock(&ledger->lock);
        ledger->ended = status ? ledger->ended : ledger->launches;
    }
    cl_event marker;
    if (alive && ledger->flight->unended &&
        quirk_passes_addresses(ledger->context, ledger->device) &&
        !next.clEnqueueMarkerWithWaitList(ledger->queue, 0, NULL, &marker))
        ledger->last_command = marker;
    ledger->queue = NULL;
    pthread_mutex_unlock(&ledger->lock);
    pthread_mutex_lock(&list_lock);
    ledger->open_queue = NULL;
    ledger->holders--;
    pthread_mutex_unlock(&list_lock);
}

void ledger_poll_last_command(struct ledger *ledger)
{
    if (!ledger->last_command)
        return;
    /* Another thread may poll too, so this one needs a reference of its own. */
    pthread_mutex_lock(&ledger->lock);
    cl_event marker = ledger->last_command;
    if (marker)
        next.clRetainEvent(marker);
    pthread_mutex_unlock(&ledger->lock);
    if (!marker)
        return;
    cl_int state = CL_COMPLETE;
    next.clGetEventInfo(marker, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, NULL);
    pthread_mutex_lock(&ledger->lock);
    bool forgets = state <= CL_COMPLETE && atomic_exchange(&ledger->last_command, NULL);
    pthread_mutex_unlock(&ledger->lock);
    if (forgets)
        next.clReleaseEvent(marker);
    next.clReleaseEvent(marker);
}

struct ledger *ledger_find_and_hold(cl_command_queue queue)
{
    struct ledger *ledger = NULL;
    pthread_mutex_lock(&list_lock);
    if (queue)
        LL_SEARCH_SCALAR(ledgers, ledger, open_queue, queue);
    if (ledger)
        ledger->holders++;
    pthread_mutex_unlock(&list_lock);
    return ledger;
}

struct ledger *ledger_next(struct ledger *current)
{
    pthread_mutex_lock(&list_lock);
    struct ledger *following = current ? current->next : ledgers;
    if (following)
        following->holders++;
    pthread_mutex_unlock(&list_lock);
    if (current)
        ledger_drop(current);
    return following;
}

bool ledgers_any_released(void)
{
    struct ledger *released;
    pthread_mutex_lock(&list_lock);
    LL_SEARCH_SCALAR(ledgers, released, open_queue, NULL);
    pthread_mutex_unlock(&list_lock);
    return released;
}

/* In a child, the launches and the OpenCL objects are the parent's. */
static void disown_ledgers(void)
{
    struct ledger *ledger;
    DL_FOREACH (ledgers, ledger) {
        lock_init_recursive(&ledger->lock);
        ledger->pending = ledger->spare = NULL;
        ledger->holds_context = false;
        ledger->reader = NULL;
        ledger->last_command = NULL;
        ledger->watch.launches = ledger->watch.unended = NULL;
        memset(ledger->scratches, 0, sizeof ledger->scratches);
        ledger->own_flight =
            (struct flight){.launches = ledger->launches, .ended = ledger->launches};
        ledger->flight = &ledger->own_flight;
        ledger->trial = (struct shared_buffer){0};
        ledger->next_bell = (struct bell){0};
        ledger->headers.buffer = NULL;
        ledger->headers.words = NULL;
    }
}
AFTER_FORK(disown_ledgers);

void ledger_note_waited(struct ledger *ledger, cl_event event)
{
    pthread_mutex_lock(&ledger->lock);
    for (uint64_t launch = ledger->launches;
         launch > ledger->flight->ended && ledger->launches - launch < FLIGHT_LAUNCHES; launch--)
        if (ledger->flight_events[launch % FLIGHT_LAUNCHES] == event) {
            (ledger->out_of_order ? flight_end_one : flight_end_up_to)(ledger->flight, launch);
            break;
        }
    pthread_mutex_unlock(&ledger->lock);
}

void ledger_take_flight(struct ledger *ledger, struct flight *copy)
{
    pthread_mutex_lock(&ledger->lock);
    memcpy(copy, ledger->flight, sizeof *copy);
    flight_end_up_to(ledger->flight, ledger->launches);
    pthread_mutex_unlock(&ledger->lock);
}

void ledger_add_launch(struct ledger *ledger, struct log *log, cl_event event, const char *kernel,
                       uint64_t number)
{
    flight_add(ledger->flight, kernel, number);
    ledger->flight_events[++ledger->launches % FLIGHT_LAUNCHES] = event;
    ledger->commands++;
    ledger->time = user_events_time();
    if (log) {
        log->last = ledger->launches;
        log_set_end(log, event, ledger->time);
    }
    ledger_add_event(ledger, ledger->launches, event);
}

void ledger_add_event(struct ledger *ledger, uint64_t launches, cl_event event)
{
    struct log *log;
    if (!event || ledger->out_of_order)
        return;
    DL_FOREACH (ledger->pending, log) {
        if (log->end || !log->last)
            continue;
        if (log->last <= launches)
            log_set_end(log, event, ledger->time);
        else
            log_set_first(log, event);
    }
}

bool ledger_end_logs(struct ledger *ledger)
{
    struct log *endless;
    cl_event marker = NULL;
    LL_SEARCH_SCALAR(ledger->pending, endless, end, NULL);
    if (!ledger->queue || !ledger->pending)
        return !endless;
    if (endless && next.clEnqueueMarkerWithWaitList(ledger->queue, 0, NULL, &marker))
        return false;
    if (marker) {
        ledger_add_event(ledger, ledger->launches, marker);
        next.clReleaseEvent(marker);
    }
    /* quirks.h: EAGER FLUSH */
    if (!user_events_may_block(ledger->time))
        next.clFlush(ledger->queue);
    return true;
}

cl_command_queue ledger_reader(struct ledger *ledger, cl_int *status)
{
    *status = CL_SUCCESS;
    if (!ledger->reader &&
        (ledger->reader = next.clCreateCommandQueue(ledger->context, ledger->device, 0, status)))
        context_add_own(ledger->context);
    return ledger->reader;
}
