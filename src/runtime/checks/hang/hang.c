/* The host's side of --timeout. As a launch's clock runs, this warns the launch, and then orders it
 * to stop. OpenCL/hang/hang.cl is the device's side, and deadline.h takes over if the order has no
 * effect. */
#include "OpenCL/hang/layout.h"
#include "runtime/checks/checks.h"
#include "runtime/checks/hang/courier.h"
#include "runtime/checks/hang/deadline.h"
#include "runtime/process.h"

/* In seconds. The warning comes this long before the timeout, or a quarter of the timeout. */
static const double longest_warning = 0.5;

enum order { ORDER_NONE, ORDER_WARNING, ORDER_STOP };

struct timed {
    struct watched watched;
    enum order given;
    struct deadline deadline;
};

static bool sees_running(const struct watched_launch *launch)
{
    const struct log *log = launch->log;
    const volatile uint32_t *words = !log ? NULL : log->bell.buffer ? log->bell.word : log->words;
    return words && words[CLASSERT_RUNNING] == (uint32_t)launch->number;
}

static enum order order_at(double seconds)
{
    double warning = options.timeout / 4 < longest_warning ? options.timeout / 4 : longest_warning;
    return seconds >= options.timeout             ? ORDER_STOP
           : seconds >= options.timeout - warning ? ORDER_WARNING
                                                  : ORDER_NONE;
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

/* A launch with no log cannot be told anything, so it is reported at its timeout. */
static bool tick(struct watched *watched)
{
    struct timed *timed = (struct timed *)watched;
    if (watched->started && order_at(watched->seconds) != timed->given) {
        bool stops = ++timed->given == ORDER_STOP;
        if (watched->launch.log)
            give_order(&watched->launch, stops);
        else if (stops)
            return true;
        watched->awaits_log = stops;
    }
    if (timed->given == ORDER_STOP)
        deadline_set(&timed->deadline, watched);
    return false;
}

static void stop(struct watched *watched)
{
    deadline_lift(&((struct timed *)watched)->deadline);
}

/* For a launch that ran out of time in no known loop. */
static struct fault fault_of(const struct watched_launch *launch)
{
    struct fault fault = fault_new(KIND_HANG, launch->program ? launch->program->name : "",
                                   launch->entry ? &launch->entry->place : NULL, launch->kernel);
    fault.launch = launch->number;
    fault.host = launch->host;
    fault_say(&fault, "the launch was still running at the timeout");
    return fault;
}

static const struct timer timer = {KIND_HANG, sizeof(struct timed), sees_running, tick, stop,
                                   fault_of};

const struct host_check hang_check = {.kind = KIND_HANG, .timer = &timer};
