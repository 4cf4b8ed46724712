#include "runtime/trace/chosen.h"

#include "base/lock.h"
#include "classert.h"
#include "report/chosen.h"
#include "report/patterns.h"
#include "runtime/commands/waits.h"
#include "runtime/objects/user_events.h"
#include "runtime/process.h"
#include "runtime/replay/difference.h"
#include "runtime/trace/items.h"
#include "trace/tell.h"

#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>
#include <utlist.h>

enum { EXIT_PATIENCE_MS = 5000 };

/* What one launch does for the requests that ask for the last launch, or for all the others. */
struct errand {
    struct traced traced;
    bool is_last, is_first;
    const char *kernel;
    const char *why_not;  /* there are no traces */
    struct fault remarks; /* only its notes and its pool are used */

    struct replay replay;
    struct copies results;
    bool is_in_place; /* the host's own launch is the one that is traced */
    cl_event fetched; /* for a launch that could not be waited for */
    struct errand *next;
};

/* The lock guards these two. */
PROCESS_LOCK(lock);
static struct errand *unfetched, *latest;
static atomic_bool has_had_first;

static void forget_errands(void)
{
    unfetched = latest = NULL;
}
AFTER_FORK(forget_errands);

static void errand_free(struct errand *errand)
{
    if (!errand)
        return;
    traced_free(&errand->traced);
    fault_free(&errand->remarks);
    free(errand);
}

static bool asks_for(const struct trace_request *request, uint64_t number, bool is_first,
                     bool is_last)
{
    return request->launch == TRACE_LAST    ? is_last
           : request->launch == TRACE_FIRST ? is_first && !is_last
                                            : !is_last && launches_find(request->launches, number);
}

static void tell(const struct errand *errand)
{
    const struct traced *traced = &errand->traced;
    for (const struct trace_request *request = options.traces; request; request = request->next)
        if (asks_for(request, traced->launch, errand->is_first, errand->is_last))
            patterns_note_met(request->text);
    for (const struct note *note = errand->remarks.notes; note; note = note->next)
        report_remark("%s", note->text);
    if (errand->why_not)
        report_remark("launch %" PRIu64 " of %s is not traced: %s", traced->launch, errand->kernel,
                      errand->why_not);
    for (size_t i = 0; !errand->why_not && i < traced->tracing.copy.count; i++) {
        struct trace trace = traced_decode(traced, i);
        trace_tell(&trace);
        trace_free(&trace);
    }
}

/* Takes over an errand that has its traces. */
static void conclude(struct errand *errand)
{
    if (!errand->is_last)
        tell(errand);
    pthread_mutex_lock(&lock);
    struct errand *spent = errand;
    if (errand->is_last && (!latest || latest->traced.launch < errand->traced.launch)) {
        spent = latest;
        latest = errand;
    }
    pthread_mutex_unlock(&lock);
    errand_free(spent);
}

/* Returns whether any launch has yet to end. */
static bool conclude_fetched(void)
{
    pthread_mutex_lock(&lock);
    struct errand *list = unfetched, *errand, *following;
    unfetched = NULL;
    pthread_mutex_unlock(&lock);
    LL_FOREACH_SAFE (list, errand, following) {
        cl_int state = CL_INVALID_EVENT;
        next.clGetEventInfo(errand->fetched, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state,
                            &state, NULL);
        if (state > CL_COMPLETE)
            continue;
        LL_DELETE(list, errand);
        next.clReleaseEvent(errand->fetched);
        errand->why_not = state ? classert_error_name(state) : NULL;
        conclude(errand);
    }
    pthread_mutex_lock(&lock);
    LL_CONCAT(unfetched, list);
    pthread_mutex_unlock(&lock);
    return list;
}

static void tell_the_rest(void)
{
    for (int waited = 0;
         conclude_fetched() && waited < EXIT_PATIENCE_MS && !user_events_may_block(UINT64_MAX);
         waited++)
        usleep(1000);
    pthread_mutex_lock(&lock);
    struct errand *last = latest;
    latest = NULL;
    pthread_mutex_unlock(&lock);
    if (last)
        tell(last);
    errand_free(last);
}

static void tell_at_exit(void)
{
    atexit(tell_the_rest);
}

void chosen_traces_restart(void)
{
    tell_the_rest();
    has_had_first = false;
    traced_restart_numbers();
}

static void trace_in_place(struct errand *errand, struct launch *launch)
{
    if (launch->states[KIND_TRACE]) {
        errand->why_not = "it can have only one of --trace last and another --trace";
        return;
    }
    errand->is_in_place = true;
    launch->states[KIND_TRACE] = &errand->traced.tracing;
    launch->checks |= kind_bit(KIND_TRACE);
}

static void start(struct errand *errand, struct launch *launch)
{
    struct traced *traced = &errand->traced;
    const char *why_no_replay = replay_prepare(&errand->replay, launch, MAY_BE_WRITTEN);
    for (const struct trace_request *request = options.traces; request; request = request->next)
        if (asks_for(request, traced->launch, errand->is_first, errand->is_last))
            items_choose(traced, request, launch, &errand->replay, why_no_replay, &errand->remarks);
    if (!traced->tracing.copy.count)
        return;
    if (why_no_replay || errand->replay.plan->entry->reach.order_matters)
        trace_in_place(errand, launch);
    else
        errand->why_not = traced_replay(traced, &errand->replay, 0, &errand->results);
}

/* NULL if no such request asks for the launch. */
static struct errand *errand_new(struct launch *launch, bool is_first, bool is_last)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    const struct kernel *kernel = launch->command.kernel;
    const struct trace_request *request = options.traces;
    while (request && !asks_for(request, traced_number(launch), is_first, is_last))
        request = request->next;
    struct errand *errand = request ? calloc(1, sizeof *errand) : NULL;
    if (!errand)
        return NULL;
    *errand =
        (struct errand){.is_last = is_last, .is_first = is_first, .kernel = kernel->lasting_name};
    traced_start(&errand->traced, launch);
    start(errand, launch);
    pthread_once(&once, tell_at_exit);
    /* The host's launch may be the end of the process. */
    if (!errand->is_in_place && !is_last)
        tell(errand);
    return errand;
}

/* Each twin has its own copy of a program's variables, so all launches have to use the same one. */
static bool has_state(const struct program *program)
{
    bool any = false;
    for (const struct twin *twin = program ? program->twins : NULL; twin; twin = twin->next)
        any |= twin->table && twin->table->stateful;
    return any;
}

static void say_left_out(const struct launch *launch)
{
    const uint64_t number = traced_number(launch);
    for (const struct trace_request *request = options.traces; request; request = request->next) {
        const struct selection *item = launches_find(request->launches, number);
        if (!item || item->first[0] != item->last[0])
            continue;
        patterns_note_met(request->text);
        report_remark("--trace %s: launch %" PRIu64
                      " is of %s, which --kernel or --skip-kernel leaves out",
                      request->text, number, launch->command.kernel->name);
    }
}

static void *begin(struct launch *launch)
{
    if (!options.traces)
        return NULL;
    conclude_fetched();
    chosen_see_launch(traced_number(launch));
    if (!launch->command.kernel->selected) {
        say_left_out(launch);
        return NULL;
    }
    if (has_state(launch->command.kernel->program))
        launch->checks |= kind_bit(KIND_TRACE);
    struct errand *errands = errand_new(launch, !atomic_exchange(&has_had_first, true), false);
    struct errand *last = errand_new(launch, false, true);
    if (last)
        LL_APPEND(errands, last);
    return errands;
}

static void compare_results(struct errand *errand, const struct launch *launch)
{
    struct copies hosts = {0};
    struct difference difference = {0};
    if (!finish_unasked(launch->command.queue) &&
        !copies_make(&hosts, &errand->replay.memory, NULL, MAY_BE_WRITTEN))
        difference_find(
            &difference,
            &(struct criteria){&errand->replay, MAY_BE_WRITTEN, .leeway.needs_same_bits = true},
            &hosts, &errand->results);
    copies_free(&hosts);
    if (difference.found.count)
        report_remark(
            "launch %" PRIu64 " of %s gave the host other results than it gave when it was "
            "traced, from byte %zu of %s on: the compiler rounds otherwise, or the kernel "
            "has a race or reads what it never wrote",
            errand->traced.launch, errand->kernel, difference.found.first.offset,
            kernel_parameter(launch->command.kernel, difference.argument)->name);
}

/* The marker is for an out-of-order queue. */
static cl_int fetch_later(struct errand *errand, cl_command_queue queue)
{
    const struct tracing *tracing = &errand->traced.tracing;
    cl_event ended;
    cl_int status = next.clEnqueueMarkerWithWaitList(queue, 0, NULL, &ended);
    if (status)
        return status;
    status = next.clEnqueueReadBuffer(queue, tracing->buffer, CL_FALSE, 0,
                                      tracing->copy.all_words * sizeof(uint64_t),
                                      tracing->copy.words, 1, &ended, &errand->fetched);
    next.clReleaseEvent(ended);
    return status;
}

/* Returns why there are no traces, or NULL. */
static const char *fetch(struct errand *errand, cl_command_queue queue,
                         const struct outcome *outcome)
{
    if (!outcome)
        return "the driver refused it";
    if (!(outcome->checks & kind_bit(KIND_TRACE)) || !outcome->twin_ran)
        return *outcome->why_unchecked ? fault_text(&errand->remarks, "%s", outcome->why_unchecked)
                                       : "its twin could not have the trace";
    const bool waits = replay_can_wait();
    cl_int status = waits ? finish_unasked(queue) : fetch_later(errand, queue);
    return status  ? classert_error_name(status)
           : waits ? traced_fetch(&errand->traced, queue)
                   : NULL;
}

static void end(void *state, struct launch *launch, const struct outcome *outcome)
{
    struct errand *errand, *following;
    LL_FOREACH_SAFE ((struct errand *)state, errand, following) {
        if (errand->is_in_place)
            errand->why_not = fetch(errand, launch->command.queue, outcome);
        else if (outcome && errand->results.at && !errand->why_not && !errand->is_last)
            compare_results(errand, launch);
        copies_free(&errand->results);
        replay_close(&errand->replay);
        if (errand->fetched) {
            pthread_mutex_lock(&lock);
            LL_APPEND(unfetched, errand);
            pthread_mutex_unlock(&lock);
        } else if (errand->is_in_place || errand->is_last) {
            conclude(errand);
        } else {
            errand_free(errand);
        }
    }
}

const struct tool chosen_trace_tool = {begin, end};
