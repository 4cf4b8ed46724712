/* Any number of threads may collect at once, in two steps. First a thread marks the logs whose
 * launches have ended, which may mean waiting for them. Then it takes the marked logs for itself,
 * and reads and reports them. It holds no lock while it waits, reads or reports. */
#include "runtime/collect/collect.h"

#include "base/lock.h"
#include "classert.h"
#include "report/report.h"
#include "runtime/collect/sharing.h"
#include "runtime/objects/user_events.h"
#include "runtime/process.h"

#include <unistd.h>
#include <utlist.h>

/* How long to wait for launches that the host has not waited for. They may never end without it. */
enum { PATIENCE_MICROSECONDS = 2000000, LONGEST_PAUSE = 1000 };

/* A thread that is in the second step. */
struct reader {
    uint64_t ticket;
    struct reader *prev, *next;
};

PROCESS_LOCK(readers_lock);
static pthread_cond_t reader_done = PTHREAD_COND_INITIALIZER;
static struct reader *readers; /* by rising ticket */
static uint64_t tickets;
static atomic_bool due;
static void (*_Atomic at_first_end)(void);

static void forget_readers(void)
{
    pthread_cond_init(&reader_done, NULL);
    readers = NULL;
}
AFTER_FORK(forget_readers);

static void add_unread(struct batch *batch, const struct log *log, const char *why,
                       const char *detail)
{
    for (const struct region *region = log->regions; region < log->regions + log->region_count;
         region++) {
        struct fault fault = fault_new(KIND_UNCHECKED, region->program, &region->kernel->place,
                                       region->kernel->name);
        fault_say(&fault, "%s%s", why, detail);
        fault.host = region->stack;
        batch_add(batch, fault);
    }
}

/* While we let go of a ledger's lock, another thread may take any of its logs. So a log is named by
 * its turn, and looked up again. This is the pending log with that turn, or else the next. */
static struct log *log_from(const struct ledger *ledger, uint64_t turn)
{
    struct log *log = ledger->pending;
    while (log && log->turn < turn)
        log = log->next;
    return log;
}

/* Asks for an event's state, after a pause of that many microseconds. This lets go of the ledger's
 * lock (quirks.h: LOCKED EVENT), and sets *log to NULL if that log has been taken meanwhile. */
static cl_int state_of(struct ledger *ledger, struct log **log, cl_event event, unsigned pause)
{
    uint64_t turn = (*log)->turn;
    cl_int state = CL_COMPLETE;
    next.clRetainEvent(event);
    pthread_mutex_unlock(&ledger->lock);
    if (pause)
        usleep(pause);
    next.clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, NULL);
    next.clReleaseEvent(event);
    pthread_mutex_lock(&ledger->lock);
    *log = log_from(ledger, turn);
    if (*log && (*log)->turn != turn)
        *log = NULL;
    return state;
}

static bool all_have_ended(struct ledger *ledger, struct log **log, unsigned pause)
{
    uint64_t last = (*log)->last;
    return (*log)->end && state_of(ledger, log, (*log)->end, pause) <= CL_COMPLETE && *log &&
           (*log)->last == last;
}

static bool wait_a_while(struct ledger *ledger, struct log **log)
{
    if ((*log)->state == LOG_OPEN)
        (*log)->state = LOG_CLOSED;
    for (unsigned waited = 0, pause = 16; *log && waited < PATIENCE_MICROSECONDS; waited += pause) {
        pause = pause < LONGEST_PAUSE ? 2 * pause : pause;
        if (all_have_ended(ledger, log, pause))
            return true;
    }
    if (*log)
        (*log)->waited_in_vain = true;
    return false;
}

/* Returns whether the log's launches have all ended. The host may know that one has, while later
 * ones that share the log still run. Unless the log is seen to be clean, this waits for those. */
static bool has_ended(struct ledger *ledger, struct log **log)
{
    if ((*log)->last <= ledger->ended)
        return true;
    if ((*log)->state == LOG_ABANDONED || !(*log)->first)
        return false;
    cl_int state = state_of(ledger, log, (*log)->first, 0);
    if (!*log || state > (ledger->late_events ? CL_SUBMITTED : CL_COMPLETE))
        return false;
    if ((state <= CL_COMPLETE && (*log)->end == (*log)->first) || all_have_ended(ledger, log, 0))
        return true;
    if (!*log || (*log)->waited_in_vain || log_is_seen_clean(*log, &ledger->trial))
        return false;
    ledger_end_logs(ledger);
    return (*log)->end && !user_events_may_block((*log)->time) && wait_a_while(ledger, log);
}

static void mark_ended(struct ledger *ledger)
{
    pthread_mutex_lock(&ledger->lock);
    uint64_t last_turn = ledger->turns;
    for (struct log *log = ledger->pending; log && log->turn <= last_turn;) {
        uint64_t turn = log->turn;
        if (log->state != LOG_ENDED && has_ended(ledger, &log)) {
            /* A header that was asked for has arrived only if the queue has got that far. */
            if (log->last > ledger->ended)
                log->fetched = 0;
            log->state = LOG_ENDED;
            if (log->last)
                (ledger->out_of_order ? flight_end_one : flight_end_up_to)(ledger->flight,
                                                                           log->last);
        }
        log = log ? log->next : log_from(ledger, turn);
    }
    pthread_mutex_unlock(&ledger->lock);
}

static void read_ended(struct ledger *ledger, struct batch *batch)
{
    struct log *taken = NULL, *log, *following;
    cl_int no_reader = CL_SUCCESS;
    pthread_mutex_lock(&ledger->lock);
    DL_FOREACH_SAFE (ledger->pending, log, following)
        if (log->state == LOG_ENDED) {
            DL_DELETE(ledger->pending, log);
            DL_APPEND(taken, log);
        }
    bool in_place = true;
    DL_FOREACH (taken, log)
        in_place &= log_is_in_place(log, &ledger->trial);
    cl_command_queue reader = !in_place ? ledger_reader(ledger, &no_reader) : NULL;
    uint64_t ended = ledger->flight->ended;
    pthread_mutex_unlock(&ledger->lock);
    void (*function)(void) = ended && at_first_end ? atomic_exchange(&at_first_end, NULL) : NULL;
    if (function)
        function();
    watch_forget(&ledger->watch, ended, NULL, batch);
    DL_FOREACH_SAFE (taken, log, following) {
        cl_int status = no_reader ? no_reader : log_read(log, reader, batch);
        if (status)
            add_unread(batch, log,
                       "what it recorded could not be read: ", classert_error_name(status));
        watch_forget(&ledger->watch, ended, log, batch);
        ledger_return_log(ledger, log, !status && log->state != LOG_ABANDONED);
    }
}

static void start_reading(struct reader *self)
{
    pthread_mutex_lock(&readers_lock);
    self->ticket = ++tickets;
    DL_APPEND(readers, self);
    pthread_mutex_unlock(&readers_lock);
}

/* Another thread may have taken a log that our caller waited for, and not have reported it yet. */
static void finish_reading(struct reader *self)
{
    pthread_mutex_lock(&readers_lock);
    DL_DELETE(readers, self);
    pthread_cond_broadcast(&reader_done);
    for (uint64_t latest = tickets; readers && readers->ticket <= latest;)
        pthread_cond_wait(&reader_done, &readers_lock);
    pthread_mutex_unlock(&readers_lock);
}

/* A driver may run the host's callbacks inside our calls, and those must not collect again. */
static void without_blocking(void (*step)(struct ledger *, struct batch *), struct batch *batch)
{
    for (struct ledger *ledger = NULL; (ledger = ledger_next(ledger));) {
        must_not_block++;
        step(ledger, batch);
        must_not_block--;
    }
}

static void mark_step(struct ledger *ledger, struct batch *unused)
{
    (void)unused;
    mark_ended(ledger);
    ledger_poll_last_command(ledger);
}

void collect(void)
{
    due = must_not_block;
    if (must_not_block)
        return;
    struct batch batch = {0};
    struct reader self;
    without_blocking(mark_step, NULL);
    start_reading(&self);
    without_blocking(read_ended, &batch);
    must_not_block++;
    report_batch(&batch);
    must_not_block--;
    finish_reading(&self);
}

void collect_if_due(void)
{
    if (due)
        collect();
}

void collect_close_logs(void)
{
    struct log *log;
    for (struct ledger *ledger = NULL; (ledger = ledger_next(ledger));) {
        pthread_mutex_lock(&ledger->lock);
        DL_FOREACH (ledger->pending, log)
            if (log->state == LOG_OPEN)
                log->state = LOG_CLOSED;
        pthread_mutex_unlock(&ledger->lock);
    }
}

bool collect_any_running(bool give_up)
{
    bool any = false;
    struct batch batch = {0};
    for (struct ledger *ledger = NULL; (ledger = ledger_next(ledger));) {
        pthread_mutex_lock(&ledger->lock);
        ledger_end_logs(ledger);
        for (struct log *log = ledger->pending; log;) {
            uint64_t turn = log->turn;
            if (log->state == LOG_CLOSED && log->last > ledger->ended &&
                !all_have_ended(ledger, &log, 0) && log) {
                any |= log->end && !user_events_may_block(log->time);
                if (give_up) {
                    add_unread(&batch, log, "the host exited before it had ended", "");
                    log->state = LOG_ABANDONED;
                }
            }
            log = log ? log->next : log_from(ledger, turn);
        }
        pthread_mutex_unlock(&ledger->lock);
    }
    report_batch(&batch);
    return any;
}

void collect_call_at_first_end(void (*function)(void))
{
    at_first_end = function;
}
