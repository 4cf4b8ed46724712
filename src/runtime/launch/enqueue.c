#include "runtime/launch/enqueue.h"

#include "report/report.h"
#include "runtime/checks/checks.h"
#include "runtime/collect/sharing.h"
#include "runtime/collect/ticker.h"
#include "runtime/launch/arguments.h"
#include "runtime/launch/hidden.h"
#include "runtime/launch/past.h"
#include "runtime/process.h"

#include <stdlib.h>
#include <string.h>

static cl_int enqueue(const struct launch *launch, cl_kernel kernel, cl_uint waits,
                      const cl_event *wait_list, cl_event *event)
{
    if (launch->is_task)
        return next.clEnqueueTask(launch->command.queue, kernel, waits, wait_list, event);
    return next.clEnqueueNDRangeKernel(launch->command.queue, kernel, launch->dimensions,
                                       launch->offset, launch->global, launch->local, waits,
                                       wait_list, event);
}

/* With the host's wait list, and `earlier` too unless that is NULL. */
static cl_int enqueue_after(const struct launch *launch, cl_kernel kernel, cl_event earlier,
                            cl_event *event)
{
    const struct command *command = &launch->command;
    if (!earlier)
        return enqueue(launch, kernel, command->waits, command->wait_list, event);
    cl_event *events = calloc(command->waits + 1, sizeof(cl_event));
    if (!events)
        return CL_OUT_OF_HOST_MEMORY;
    if (command->waits)
        memcpy(events, command->wait_list, command->waits * sizeof(cl_event));
    events[command->waits] = earlier;
    cl_int status = enqueue(launch, kernel, command->waits + 1, events, event);
    free(events);
    return status;
}

cl_int enqueue_unrecorded(const struct launch *launch)
{
    return enqueue_after(launch, launch->handle, NULL, launch->command.event);
}

/* A marker that is complete once nothing keeps the launch from starting, or NULL. */
static cl_event mark_ready(const struct launch *launch, cl_event earlier)
{
    const struct command *command = &launch->command;
    cl_event ready = NULL;
    /* Out of order, a marker with no wait list would wait for every command. */
    if (command->ledger->watch.hides_start && !earlier &&
        (command->waits || !command->ledger->out_of_order))
        next.clEnqueueMarkerWithWaitList(command->queue, command->waits, command->wait_list,
                                         &ready);
    return ready;
}

static void start_watching(const struct launch *launch, struct log *log, cl_event event,
                           cl_event ready)
{
    const struct command *command = &launch->command;
    struct ledger *ledger = command->ledger;
    const struct plan *plan = launch->binding ? launch->binding->plan : NULL;
    bool has_calls = log && !launch->binding->choice.variant->form.inlined;
    struct watched_launch watched = {.kernel = command->kernel->name,
                                     .program = plan ? launch->binding->twin->instrumented : NULL,
                                     .entry = plan ? plan->entry : NULL,
                                     .nanoseconds =
                                         has_calls ? &plan->experience->nanoseconds_lost : NULL,
                                     .host = command->stack,
                                     .number = launch->number,
                                     .index = ledger->launches,
                                     .timer = command->kernel->selected ? checks_timer() : NULL,
                                     .event = event,
                                     .ready = ready,
                                     .log = log};
    cl_int ignored;
    if (watched.timer && log && !ledger->runs_in_flush && !log_is_in_place(log, &ledger->trial))
        watched.writer = ledger_reader(ledger, &ignored);
    if (!(watch_add(&ledger->watch, &watched) && ticker_wake()) && watched.timer) {
        report_gap(watched.timer->kind);
        ledger->watch.has_lost_timer = true;
    }
}

/* Enqueues a launch and enters it in the ledger, whose lock this needs. On an out-of-order queue it
 * waits for `earlier`. All but the first two arguments may be NULL. */
static cl_int enqueue_entered(const struct launch *launch, cl_kernel kernel, struct log *log,
                              cl_event earlier, cl_event *event)
{
    struct ledger *ledger = launch->command.ledger;
    const bool is_timed = checks_timer();
    bool is_watched = is_timed || watch_wants_launch(&ledger->watch, ledger->flight->ended);

    cl_event ready = is_timed ? mark_ready(launch, earlier) : NULL, own = NULL;
    cl_int status = enqueue_after(launch, kernel, earlier, !event && is_watched ? &own : event);
    if (!status)
        ledger_add_launch(ledger, log, event ? *event : NULL, launch->command.kernel->name,
                          launch->number);
    if (!status && is_watched)
        start_watching(launch, log, event ? *event : own, ready);
    if (!status && own)
        next.clReleaseEvent(own);
    if (ready)
        next.clReleaseEvent(ready);
    return status;
}

cl_int enqueue_original(const struct launch *launch)
{
    const struct command *command = &launch->command;
    pthread_mutex_lock(&command->ledger->lock);
    cl_int status = enqueue_entered(launch, launch->handle, NULL, NULL, command->event);
    pthread_mutex_unlock(&command->ledger->lock);
    return status;
}

/* Only a launch that has had all its checks can prove anything. */
static void begin_trial(const struct launch *launch, struct region *region)
{
    struct binding *binding = launch->binding;
    binding->trial.is_due = false;
    shapes_begin_trial(&binding->plan->experience->shapes, binding->trial.shape);
    if (!launch->gaps)
        region->on_trial[region->trial_count++] = binding->trial.shape;
}

cl_int enqueue_variant(struct launch *launch, const struct variant *variant)
{
    const struct command *command = &launch->command;
    struct binding *binding = launch->binding;
    struct ledger *ledger = command->ledger;
    cl_int status;
    struct instance *instance = kernel_instance(command->kernel, variant, &status);
    if (!instance || (status = arguments_pass(command->kernel, instance)))
        return status;
    const struct log_request request = {
        binding->twin->instrumented,
        binding->plan->entry,
        binding->plan->prints ? options.print_buffer / sizeof(uint64_t) : 0,
        command->waits,
        command->wait_list,
        command->stack,
        binding->facts.passes_addresses};
    bool can_record = binding->needs_log || !binding->all_proved ||
                      memcmp(variant->proofs, binding->proofs,
                             binding->twin->proof_words * sizeof *binding->proofs) != 0;
    /* On an out-of-order queue, only the launch's own event can tell us that it has ended. */
    bool needs_event = can_record && ledger->out_of_order;
    cl_event own_event = NULL,
             *event = needs_event && !command->event ? &own_event : command->event;
    pthread_mutex_lock(&ledger->lock);
    struct log *log = can_record ? ledger_take_log(ledger, &request, &status) : NULL;
    struct region *region = log ? log_admit(log, &request) : NULL;
    if (log && !region)
        status = CL_OUT_OF_HOST_MEMORY;
    binding->is_on_trial = region && binding->trial.is_due &&
                           (binding->plan->has_trials || binding->plan->entry->checks.count) &&
                           region->trial_count < sizeof region->on_trial / sizeof *region->on_trial;
    if (!status)
        status = hidden_set(launch, instance, log, region);
    if (!status && log)
        past_remember(launch, region);
    cl_event prepared = NULL;
    if (!status)
        status = hidden_set_for_checks(launch, instance, log, &prepared);
    if (!status)
        status = enqueue_entered(launch, instance->handle, log, prepared, event);
    if (!status && binding->is_on_trial)
        begin_trial(launch, region);
    if (!status && log && ledger->out_of_order)
        log_remember_waits(log, &request);
    pthread_mutex_unlock(&ledger->lock);
    if (prepared)
        next.clReleaseEvent(prepared);
    if (own_event)
        next.clReleaseEvent(own_event);
    if (can_record || !status || instance->log)
        return status;
    /* quirks.h: NULL BUFFER */
    binding->needs_log = true;
    return enqueue_variant(launch, variant);
}
