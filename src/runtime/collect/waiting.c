#include "runtime/collect/waiting.h"

#include "runtime/collect/sharing.h"
#include "runtime/objects/contexts.h"
#include "runtime/objects/user_events.h"
#include "runtime/process.h"
#include "sites/layout.h"

#include <utlist.h>

enum { HEADER_BYTES = sizeof(uint32_t) * CLASSERT_HEADER_WORDS };

/* Reading a header into pageable memory would cost several times as much as a launch. */
static void pin_headers(struct ledger *ledger)
{
    const size_t size = MOST_LOGS * HEADER_BYTES;
    cl_int status;
    pthread_mutex_lock(&ledger->lock);
    bool wanted = ledger->pending && !ledger->out_of_order && !ledger->late_events &&
                  !ledger->headers.tried && !shared_trial_passed(&ledger->trial);
    cl_command_queue reader = wanted ? ledger_reader(ledger, &status) : NULL;
    ledger->headers.tried |= wanted;
    pthread_mutex_unlock(&ledger->lock);
    cl_mem buffer =
        reader ? next.clCreateBuffer(ledger->context, CL_MEM_ALLOC_HOST_PTR, size, NULL, NULL)
               : NULL;
    if (!buffer)
        return;
    uint32_t *words = next.clEnqueueMapBuffer(reader, buffer, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE,
                                              0, size, 0, NULL, NULL, NULL);
    if (!words) {
        next.clReleaseMemObject(buffer);
        return;
    }
    context_add_own(ledger->context);
    pthread_mutex_lock(&ledger->lock);
    ledger->headers.buffer = buffer;
    ledger->headers.words = words;
    pthread_mutex_unlock(&ledger->lock);
}

/* Asks for a log's header on the host's queue, which is much quicker than reading it afterwards. */
static void fetch_header(struct ledger *ledger, struct log *log)
{
    if (ledger->out_of_order || log->bell.buffer || log->state != LOG_OPEN ||
        log_is_in_place(log, &ledger->trial) || log->fetched == log->last)
        return;
    if (!log->header && ledger->headers.words && ledger->headers.given < MOST_LOGS)
        log->header =
            ledger->headers.words + (size_t)CLASSERT_HEADER_WORDS * ledger->headers.given++;
    if (log->header && !next.clEnqueueReadBuffer(ledger->queue, log->buffer, CL_FALSE, 0,
                                                 HEADER_BYTES, log->header, 0, NULL, NULL))
        log->fetched = log->last;
}

/* For a wait that cannot tell whether the launches have ended: their events have to. A header that
 * was asked for may still be on its way, so such a log needs a new end, behind that read. */
static void leave_to_events(struct ledger *ledger)
{
    struct log *log;
    DL_FOREACH (ledger->pending, log)
        if (log->fetched) {
            log->fetched = 0;
            log_set_end(log, NULL, log->time);
        }
    ledger_end_logs(ledger);
}

struct ledger_wait ledger_before_command(struct ledger *ledger, enum wait how)
{
    struct ledger_wait wait = {0};
    if (how != NO_WAIT && !must_not_block)
        pin_headers(ledger);
    pthread_mutex_lock(&ledger->lock);
    /* On an out-of-order queue, a command says nothing of the launches before it. */
    if (how == WAIT_FOR_ALL || !ledger->out_of_order)
        wait.launches = ledger->launches;
    /* A host takes a blocking write to have waited, so we do wait, unless that might never end. */
    wait.ends_them =
        how != NO_WAIT && !(how == WAIT_FOR_COPY && user_events_may_block(ledger->time));
    if (wait.ends_them && wait.launches) {
        struct log *log;
        ledger->awaited = wait.launches;
        DL_FOREACH (ledger->pending, log)
            if (!must_not_block)
                fetch_header(ledger, log);
        if (ledger->late_events || (how == WAIT_FOR_COPY && ledger->pending))
            wait.ends_them = !must_not_block && !next.clEnqueueMarkerWithWaitList(
                                                    ledger->queue, 0, NULL, &wait.marker);
    }
    if (how != NO_WAIT && !wait.ends_them && wait.launches)
        leave_to_events(ledger);
    ledger->time = user_events_time();
    ledger->commands++;
    pthread_mutex_unlock(&ledger->lock);
    return wait;
}

void ledger_after_command(struct ledger *ledger, const struct ledger_wait *wait, cl_int status,
                          const cl_event *event)
{
    bool waited = !status && !(wait->marker && next.clWaitForEvents(1, &wait->marker));
    if (wait->marker)
        next.clReleaseEvent(wait->marker);
    if (!wait->ends_them && (!event || status))
        return;
    pthread_mutex_lock(&ledger->lock);
    if (!wait->ends_them)
        ledger_add_event(ledger, wait->launches, *event);
    else if (!waited)
        leave_to_events(ledger);
    else if (wait->launches > ledger->ended)
        ledger->ended = wait->launches;
    flight_end_up_to(ledger->flight, ledger->ended);
    pthread_mutex_unlock(&ledger->lock);
}
