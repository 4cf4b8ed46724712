#include "runtime/collect/timeout.h"

#include "report/report.h"
#include "runtime/collect/peek.h"
#include "runtime/process.h"
#include "sites/layout.h"

#include <stdlib.h>
#include <unistd.h>

/* In seconds. The warning comes this long before the timeout, or a quarter of the timeout. */
static const double longest_warning = 0.5;
/* How long a launch may outlast its timeout: one that cannot be told to stop, and one that can. The
 * second also gets the timeout again, since its remaining work-items still have to run. */
static const double grace_if_deaf = 1, grace_if_told = 5;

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

struct order timeout_advance(struct watched *watched)
{
    const struct watched_launch *launch = &watched->launch;
    struct order order = {0};
    if (!launch->has_timeout || !watched->started)
        return order;
    double grace = launch->log ? grace_if_told + options.timeout : grace_if_deaf;
    order.ends_process =
        watched->stage == STAGE_STOPPED && watched->seconds >= options.timeout + grace;
    order.reports = order.ends_process && launch->log;
    if (stage_at(watched->seconds) == watched->stage)
        return order;
    watched->stage++;
    order.reports = !launch->log && watched->stage == STAGE_STOPPED;
    if (!launch->log)
        return order;
    order.word = CLASSERT_ORDER_FOR((uint32_t)launch->number, watched->stage == STAGE_STOPPED);
    if (launch->log->words)
        __atomic_store_n(&launch->log->words[CLASSERT_ORDER], order.word, __ATOMIC_RELAXED);
    if (launch->writer) {
        next.clRetainCommandQueue(order.writer = launch->writer);
        next.clRetainMemObject(order.log = launch->log->buffer);
    }
    return order;
}

/* The specification does not say that a running kernel sees this write, but drivers do let it. */
static void write_order(const struct order *order)
{
    /* The write must not block, so its source has to outlive this call. */
    static uint32_t sources[256];
    static uint8_t turn;
    sources[++turn] = order->word;
    if (!next.clEnqueueWriteBuffer(order->writer, order->log, CL_FALSE,
                                   CLASSERT_ORDER * sizeof *sources, sizeof *sources,
                                   &sources[turn], 0, NULL, NULL))
        next.clFlush(order->writer);
    next.clReleaseMemObject(order->log);
    next.clReleaseCommandQueue(order->writer);
}

/* exit() would run the driver's handlers, which may wait for the kernel. */
static void end_process(const struct watched *watched)
{
    peek_at_logs();
    report_remark("kernel %s cannot be stopped, so the process ends here", watched->name);
    if (!ftrylockfile(stdout))
        fflush(stdout);
    _exit(options.error_exitcode > 0 ? options.error_exitcode : EXIT_FAILURE);
}

void timeout_carry_out(const struct order *order, const struct watched *watched)
{
    if (order->writer)
        write_order(order);
    if (order->reports) {
        struct fault fault = timeout_fault(watched);
        report(&fault);
    }
    if (order->ends_process)
        end_process(watched);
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
