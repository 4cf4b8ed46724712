#include "runtime/trace/faults.h"

#include "base/lock.h"
#include "runtime/commands/waits.h"
#include "runtime/process.h"
#include "runtime/trace/traced.h"
#include "trace/tell.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <utlist.h>

/* One work-item's part in a fault. */
struct party {
    uint64_t item[3];
    struct trace_stop access; /* only in a race */
    const char *ending;
};

/* What is needed of a fault once its report is gone. */
struct lead {
    struct trace_stop failure;
    struct party own, other; /* the second has no `ending` unless it is a race's other work-item */
    const char *place;
    bool has_recurred;
    struct lead *next;
};

struct suspect {
    uint64_t launch;
    const char *why_not; /* NULL if the launch can be run again */
    struct replay replay;
    struct lead *leads;
    struct fault own; /* only its pool is used, for the leads */
    struct suspect *next;
};

/* The lock guards the list, and the leads of each suspect that is in it. */
PROCESS_LOCK(lock);
static struct suspect *running;

static unsigned line_in_program(const struct location *at)
{
    return at->in_program.file ? at->in_program.line : at->line;
}

static struct party party_of(struct fault *own, const struct fault *fault, bool is_other)
{
    const struct location *at = is_other ? &fault->other.at : &fault->at;
    struct party party = {
        .ending = is_other ? fault_text(own, "the race's other access")
                           : fault_text(own, "%s%s", kinds[fault->kind].heading, fault->message)};
    memcpy(party.item, is_other ? fault->other.item.global : fault->item.global, sizeof party.item);
    if (fault->other.item.dimensions && fault->object.has_offset)
        party.access = (struct trace_stop){.sort = STOP_AT_ACCESS,
                                           .function = fault_text(own, "%s", at->function),
                                           .line = line_in_program(at),
                                           .access = is_other ? fault->other.access : fault->access,
                                           .object = fault_text(own, "%s", fault->object.name),
                                           .start = fault->object.offset,
                                           .end = fault->object.offset + 1};
    return party;
}

static void add_lead(struct suspect *suspect, const struct fault *fault)
{
    struct fault *own = &suspect->own;
    struct lead *lead = pool_new(&own->pool, sizeof *lead);
    if (!lead)
        return;
    lead->failure = (struct trace_stop){.sort = STOP_AT_FAILURE,
                                        .function = fault_text(own, "%s", fault->at.function),
                                        .line = line_in_program(&fault->at),
                                        .kind = fault->kind,
                                        .expression = fault_text(own, "%s", fault->expression)};
    lead->place = fault_text(own, "%s:%u", fault->at.file, fault->at.line);
    lead->own = party_of(own, fault, false);
    if (fault->other.item.dimensions)
        lead->other = party_of(own, fault, true);
    LL_APPEND(suspect->leads, lead);
}

static void say_not_traced(const char *place, uint64_t launch, const uint64_t *item,
                           const char *why_not)
{
    report_remark("the fault at %s is not traced, since its launch cannot be run again: %s; try "
                  "--trace %" PRIu64 ":%" PRIu64 "x%" PRIu64 "x%" PRIu64,
                  place, why_not, launch, item[0], item[1], item[2]);
}

/* The host's own faults have no work-item. */
static void watch(const struct fault *fault, bool is_first, void *unused)
{
    (void)unused;
    if (!is_first || !fault->item.has_group)
        return;
    struct suspect *suspect;
    pthread_mutex_lock(&lock);
    LL_SEARCH_SCALAR(running, suspect, launch, fault->launch);
    if (suspect)
        add_lead(suspect, fault);
    pthread_mutex_unlock(&lock);
    if (suspect)
        return;
    struct fault own = {0};
    say_not_traced(fault_text(&own, "%s:%u", fault->at.file, fault->at.line), fault->launch,
                   fault->item.global, CANNOT_WAIT);
    fault_free(&own);
}

static void *begin(struct launch *launch)
{
    static struct report_watcher watcher = {.see = watch};
    if (!options.traces_faults || !launch->command.kernel->selected)
        return NULL;
    report_watch(&watcher);
    struct suspect *suspect = replay_can_wait() ? calloc(1, sizeof *suspect) : NULL;
    if (!suspect)
        return NULL;
    suspect->launch = launch->number;
    suspect->replay.memory.is_followed = true;
    suspect->why_not = replay_prepare(&suspect->replay, launch, MAY_BE_WRITTEN);
    pthread_mutex_lock(&lock);
    LL_PREPEND(running, suspect);
    pthread_mutex_unlock(&lock);
    return suspect;
}

static bool is_at(const struct trace_stop *stop, const struct location *at)
{
    return stop->line == line_in_program(at) && !strcmp(stop->function, at->function);
}

/* The two places of a race may have swapped. */
static void see_again(const struct fault *fault, bool is_first, void *data)
{
    struct lead *lead = data;
    (void)is_first;
    lead->has_recurred |= fault->kind == lead->failure.kind &&
                          (is_at(&lead->failure, &fault->at) ||
                           (fault->other.message && is_at(&lead->failure, &fault->other.at)));
}

static bool has_stopped(const struct traced *traced, size_t order)
{
    return trace_buffer_progress(&traced->tracing.copy, order).stopped;
}

static void tell(const struct traced *traced, size_t order, const struct lead *lead)
{
    struct trace trace = traced_decode(traced, order);
    if (has_stopped(traced, order))
        trace.ending = order ? lead->other.ending : lead->own.ending;
    if (!lead->has_recurred)
        fault_note(&trace.heading, "the launch was run again, and did not fail again at %s",
                   lead->place);
    else if (!trace.ending)
        fault_note(&trace.heading,
                   "the launch was run again, and failed again at %s, but not in this work-item",
                   lead->place);
    trace_tell(&trace);
    trace_free(&trace);
}

static void add_order(struct traced *traced, const struct party *party, struct trace_stop stop)
{
    struct trace_order *order = traced_add(traced);
    memcpy(order->item, party->item, sizeof order->item);
    order->stop = stop;
}

static const char *run_again(struct traced *traced, const struct replay *replay, struct lead *lead)
{
    struct copies results = {0};
    traced->rerun.watcher = (struct report_watcher){.see = see_again, .data = lead};
    const char *why_not = traced_replay(traced, replay, kind_bit(lead->failure.kind), &results);
    copies_free(&results);
    return why_not;
}

static void follow(const struct suspect *suspect, const struct launch *launch, struct lead *lead)
{
    struct traced traced;
    traced_start(&traced, launch);
    add_order(&traced, &lead->own, lead->failure);
    if (lead->other.ending)
        add_order(&traced, &lead->other, lead->other.access);
    const char *why_not =
        suspect->why_not ? suspect->why_not : run_again(&traced, &suspect->replay, lead);
    /* Which of a race's work-items notices it is a matter of chance. */
    if (!why_not && !has_stopped(&traced, 0) && lead->own.access.sort) {
        traced.orders[0].stop = lead->own.access;
        why_not = run_again(&traced, &suspect->replay, lead);
    }
    if (why_not)
        say_not_traced(lead->place, traced.launch, lead->own.item, why_not);
    for (size_t i = 0; !why_not && i < traced.tracing.copy.count; i++)
        tell(&traced, i, lead);
    traced_free(&traced);
}

static void end(void *state, struct launch *launch, const struct outcome *outcome)
{
    struct suspect *suspect = state;
    if (!suspect)
        return;
    if (outcome && replay_can_wait())
        finish_unasked(launch->command.queue);
    pthread_mutex_lock(&lock);
    LL_DELETE(running, suspect);
    pthread_mutex_unlock(&lock);
    for (struct lead *lead = suspect->leads; lead; lead = lead->next)
        follow(suspect, launch, lead);
    replay_close(&suspect->replay);
    fault_free(&suspect->own);
    free(suspect);
}

const struct tool fault_trace_tool = {begin, end};
