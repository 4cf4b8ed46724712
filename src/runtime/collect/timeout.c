#include "runtime/collect/timeout.h"

#include "OpenCL/hang/layout.h"
#include "runtime/collect/courier.h"
#include "runtime/process.h"

/* In seconds. The warning comes this long before the timeout, or a quarter of the timeout. */
static const double longest_warning = 0.5;

bool timeout_sees_running(const struct watched_launch *launch)
{
    const struct log *log = launch->log;
    const volatile uint32_t *words = !log ? NULL : log->bell.buffer ? log->bell.word : log->words;
    return words && words[CLASSERT_RUNNING] == (uint32_t)launch->number;
}

static enum watch_stage stage_at(double seconds)
{
    double warning = options.timeout / 4 < longest_warning ? options.timeout / 4 : longest_warning;
    return seconds >= options.timeout             ? STAGE_STOPPED
           : seconds >= options.timeout - warning ? STAGE_WARNED
                                                  : STAGE_IN_TIME;
}

static void give_order(const struct watched_launch *launch, bool stops)
{
    const struct log *log = launch->log;
    uint32_t order = CLASSERT_ORDER_FOR((uint32_t)launch->number, stops);
    if (log->words)
        __atomic_store_n(&log->words[CLASSERT_ORDER], order, __ATOMIC_RELAXED);
    /* Loops poll the log far more often, but a write may be late (quirks.h: BUSY CONTEXT). */
    if (log->bell.buffer)
        log->bell.word[CLASSERT_ORDER] = order;
    if (launch->writer)
        courier_send(launch->writer, log->buffer, order);
}

bool timeout_advance(struct watched *watched)
{
    const struct watched_launch *launch = &watched->launch;
    if (!launch->has_timeout || !watched->started || stage_at(watched->seconds) == watched->stage)
        return false;
    bool stops = ++watched->stage == STAGE_STOPPED;
    if (launch->log)
        give_order(launch, stops);
    return stops && !launch->log;
}

struct fault timeout_fault(const struct watched *watched)
{
    const struct watched_launch *launch = &watched->launch;
    struct fault fault = fault_new(KIND_HANG, launch->program ? launch->program->name : "",
                                   launch->entry ? &launch->entry->place : NULL, launch->kernel);
    fault.launch = launch->number;
    fault.host = launch->host;
    fault_say(&fault, "the launch was still running at the timeout");
    return fault;
}

struct fault timeout_lost(void)
{
    struct fault fault = fault_new(KIND_UNCHECKED, "", NULL, "");
    fault_say(&fault, "a launch ran with no timeout, for lack of memory or of a thread");
    return fault;
}
