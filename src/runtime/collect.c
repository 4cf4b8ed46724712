#include "runtime/collect.h"

#include "classert.h"
#include "report/record.h"
#include "report/report.h"
#include "runtime/gates.h"
#include "runtime/process.h"
#include "runtime/queues.h"
#include "sites/table.h"

#include <stdlib.h>
#include <unistd.h>
#include <utlist.h>

enum { EXIT_PATIENCE_MS = 5000 };

/* Held until the records are reported, so that no thread's wait returns before they are. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static atomic_bool due, loader_will_call;

static void report_lost(const struct log *log, const char *why, const char *detail)
{
    for (const struct region *region = log->regions; region < log->regions + log->region_count;
         region++) {
        json_t *record = record_new(KIND_UNCHECKED, table_text(region->table, "program"),
                                    json_object_get(region->kernel, "place"),
                                    table_text(region->kernel, "name"));
        record_say(record, "%s%s", why, detail);
        report(record);
    }
}

enum readiness { NOT_YET, ENDED, WORTH_WAITING };

/* A driver may keep an event locked during its callback, which may launch, so this lets go of the
 * queue's lock. Meanwhile launches may join any log, but only we take a log off the list. */
static cl_int state_of(struct queue *queue, cl_event event)
{
    cl_int state = CL_COMPLETE;
    next.clRetainEvent(event);
    pthread_mutex_unlock(&queue->lock);
    next.clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, NULL);
    next.clReleaseEvent(event);
    pthread_mutex_lock(&queue->lock);
    return state;
}

static bool all_have_ended(struct queue *queue, const struct log *log)
{
    uint64_t last = log->last;
    return log->end && state_of(queue, log->end) <= CL_COMPLETE && log->last == last;
}

static enum readiness readiness_of(struct queue *queue, struct log *log)
{
    if (log->last <= queue->ended)
        return ENDED;
    if (log->abandoned || !log->first)
        return NOT_YET;
    cl_int state = state_of(queue, log->first);
    if (state > (queue->lags ? CL_SUBMITTED : CL_COMPLETE))
        return NOT_YET;
    if ((state <= CL_COMPLETE && log->end == log->first) || all_have_ended(queue, log))
        return ENDED;
    if (!log->end)
        queue_end_logs(queue);
    /* The host knows of one launch, and later ones share its log. */
    return log->end && !gates_may_hold(log->time) ? WORTH_WAITING : NOT_YET;
}

static void collect_log(struct queue *queue, struct log *log, struct batch *batch)
{
    cl_int status;
    pthread_mutex_lock(&queue->lock);
    cl_command_queue reader = queue_reader(queue, &status);
    pthread_mutex_unlock(&queue->lock);
    if (log->still_running)
        next.clWaitForEvents(1, &log->end);
    if (reader)
        status = log_read(log, reader, batch);
    if (status)
        report_lost(log, "what it recorded could not be read: ", classert_error_name(status));
    pthread_mutex_lock(&queue->lock);
    queue_return_log(queue, log, !status && !log->abandoned);
    pthread_mutex_unlock(&queue->lock);
}

/* Returns whether the queue is left with nothing, not even the host's reference. */
static bool collect_queue(struct queue *queue, struct batch *batch)
{
    struct log *ready = NULL, *log, *following;
    pthread_mutex_lock(&queue->lock);
    DL_FOREACH_SAFE (queue->pending, log, following) {
        enum readiness readiness = readiness_of(queue, log);
        if (readiness == NOT_YET)
            continue;
        /* A header that was asked for has arrived only if the queue is known to have got that far.
         */
        if (log->last > queue->ended)
            log->fetched = 0;
        log->still_running = readiness == WORTH_WAITING;
        DL_DELETE(queue->pending, log);
        DL_APPEND(ready, log);
    }
    bool spent = !queue->handle && !queue->pending && !queue->borrowers;
    pthread_mutex_unlock(&queue->lock);
    DL_FOREACH_SAFE (ready, log, following)
        collect_log(queue, log, batch);
    return spent;
}

void collect(void)
{
    if (must_not_block) {
        due = true;
        return;
    }
    due = false;
    struct batch batch = {0};
    must_not_block++;
    pthread_mutex_lock(&lock);
    for (struct queue *queue = queue_after(NULL), *following; queue; queue = following) {
        following = queue_after(queue);
        if (collect_queue(queue, &batch))
            queue_free(queue);
    }
    report_all(batch_finish(&batch));
    if (batch.lost)
        report_loss();
    pthread_mutex_unlock(&lock);
    must_not_block--;
}

void collect_if_due(void)
{
    if (due)
        collect();
}

/* Returns whether any launch that can end is still running. With `give_up`, abandons the log of
 * every launch that has not ended, and says so. */
static bool any_in_flight(bool give_up)
{
    bool any = false;
    struct log *log;
    pthread_mutex_lock(&lock);
    for (struct queue *queue = queue_after(NULL); queue; queue = queue_after(queue)) {
        pthread_mutex_lock(&queue->lock);
        queue_end_logs(queue);
        DL_FOREACH (queue->pending, log) {
            if (log->abandoned || log->last <= queue->ended || all_have_ended(queue, log))
                continue;
            any |= log->end && !gates_may_hold(log->time);
            if (!give_up)
                continue;
            report_lost(log, "the host exited before it had ended", "");
            log->abandoned = true;
        }
        pthread_mutex_unlock(&queue->lock);
    }
    pthread_mutex_unlock(&lock);
    return any;
}

/* The host would not have waited at all, so an endless kernel must not keep it. */
void collect_for_the_last_time(void)
{
    if (must_not_block)
        return;
    for (int waited = 0; any_in_flight(false) && waited < EXIT_PATIENCE_MS; waited++)
        usleep(1000);
    any_in_flight(true);
    collect();
}

void collect_leave_exit_to_loader(void)
{
    loader_will_call = true;
}

static void at_process_exit(void)
{
    if (!loader_will_call)
        collect_for_the_last_time();
}

static void at_main_thread_exit(void *unused)
{
    (void)unused;
    collect_for_the_last_time();
}

static void after_fork(void)
{
    pthread_mutex_init(&lock, NULL);
    queues_disown();
}

static void register_handlers(void)
{
    atexit(at_process_exit);
    pthread_atfork(NULL, NULL, after_fork);
}

/* glibc's hook for C++ thread_local objects. */
extern int register_thread_destructor(void (*destructor)(void *), void *object,
                                      void *library) __asm__("__cxa_thread_atexit_impl");

/* exit() runs the calling thread's destructors before any atexit handler. That is before a driver
 * takes its compiler apart, which a launch in flight may still need. */
void collect_at_exit(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    static _Thread_local bool seen;
    if (seen)
        return;
    seen = true;
    pthread_once(&once, register_handlers);
    if (gettid() == getpid())
        register_thread_destructor(at_main_thread_exit, NULL, &once);
}
