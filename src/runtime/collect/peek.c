#include "runtime/collect/peek.h"

#include "base/thread.h"
#include "report/report.h"
#include "runtime/collect/ledger.h"
#include "runtime/process.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>
#include <utlist.h>

enum { PATIENCE_MS = 300, PATIENCE_IN_ALL_SECONDS = 3 };

static bool lock_soon(struct ledger *ledger)
{
    for (int waited = 0; waited < PATIENCE_MS; waited++, usleep(1000))
        if (!pthread_mutex_trylock(&ledger->lock))
            return true;
    return false;
}

static void CL_CALLBACK free_copy(cl_event event, cl_int state, void *copy)
{
    (void)event;
    (void)state;
    free(copy);
}

/* All of a log, to free; or NULL. A driver may hold the read back until the kernel has ended. */
static void *copy_of(struct ledger *ledger, const struct log *log)
{
    size_t size = log_size(log);
    void *copy = malloc(size);
    if (copy && (ledger->runs_in_flush || log_is_in_place(log, &ledger->trial)))
        return memcpy(copy, log->words, size);
    cl_int state;
    cl_event read;
    cl_command_queue reader = copy ? ledger_reader(ledger, &state) : NULL;
    if (!reader ||
        next.clEnqueueReadBuffer(reader, log->buffer, CL_FALSE, 0, size, copy, 0, NULL, &read)) {
        free(copy);
        return NULL;
    }
    next.clFlush(reader);
    state = CL_QUEUED;
    for (int waited = 0; state > CL_COMPLETE && waited < PATIENCE_MS; waited++, usleep(1000))
        next.clGetEventInfo(read, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, NULL);
    if (state != CL_COMPLETE)
        next.clSetEventCallback(read, CL_COMPLETE, free_copy, copy);
    next.clReleaseEvent(read);
    return state == CL_COMPLETE ? copy : NULL;
}

/* Returns whether it could read every log. */
static bool peek_at_ledger(struct ledger *ledger, struct batch *batch)
{
    struct log *log;
    bool whole = true;
    if (!lock_soon(ledger))
        return false;
    DL_FOREACH (ledger->pending, log) {
        if (!whole || !log->region_count || log->state == LOG_ABANDONED)
            continue;
        void *copy = copy_of(ledger, log);
        whole = copy && log_read_early(log, copy, batch);
        free(copy);
    }
    pthread_mutex_unlock(&ledger->lock);
    return whole;
}

static void say_unread(void)
{
    report_remark("what the running launches have recorded cannot be read while they run");
}

static void *peek_at_all(void *unused)
{
    must_not_block++;
    struct batch batch = {0};
    bool whole = true;
    for (struct ledger *ledger = NULL; (ledger = ledger_next(ledger));)
        whole &= peek_at_ledger(ledger, &batch);
    report_batch(&batch);
    if (!whole)
        say_unread();
    return unused;
}

/* Even asking for a read may block (quirks.h: BUSY CONTEXT), so another thread does the work. */
void peek_at_logs(void)
{
    pthread_t thread;
    struct timespec limit;
    clock_gettime(CLOCK_REALTIME, &limit);
    limit.tv_sec += PATIENCE_IN_ALL_SECONDS;
    if (!thread_start(&thread, peek_at_all, NULL)) {
        say_unread();
    } else if (pthread_timedjoin_np(thread, NULL, &limit)) {
        pthread_detach(thread);
        say_unread();
    }
}
