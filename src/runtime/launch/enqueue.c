#include "runtime/launch/enqueue.h"

#include "runtime/collect/sharing.h"
#include "runtime/launch/arguments.h"
#include "runtime/launch/hidden.h"
#include "runtime/prepare/slow.h"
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

cl_int enqueue_original(const struct launch *launch)
{
    const struct command *command = &launch->command;
    pthread_mutex_lock(&command->ledger->lock);
    cl_int status = enqueue_unrecorded(launch);
    if (!status)
        ledger_add_launch(command->ledger, NULL, command->event ? *command->event : NULL,
                          command->kernel->name, launch->number);
    pthread_mutex_unlock(&command->ledger->lock);
    return status;
}

cl_int enqueue_variant(const struct launch *launch, const struct variant *variant)
{
    const struct command *command = &launch->command;
    struct binding *binding = launch->binding;
    struct ledger *ledger = command->ledger;
    cl_int status;
    struct instance *instance = kernel_instance(command->kernel, variant, &status);
    if (!instance || (status = arguments_pass(command->kernel, instance)))
        return status;
    const struct log_request request = {
        binding->twin->instrumented, binding->plan->entry,
        binding->plan->prints ? options.print_buffer / sizeof(uint64_t) : 0, command->waits,
        command->wait_list};
    bool can_record = binding->needs_log || !binding->verdict.all_proved ||
                      !twin_drops_all(binding->twin, variant, binding->proofs);
    bool watched =
        variant->bit & ~binding->plan->launched && slow_watches_launches(binding->twin->device);
    /* On an out-of-order queue, only the launch's own event can tell us that it has ended. */
    bool needs_event = watched || (can_record && ledger->out_of_order);
    cl_event own_event = NULL,
             *event = needs_event && !command->event ? &own_event : command->event;
    pthread_mutex_lock(&ledger->lock);
    struct log *log = can_record ? ledger_take_log(ledger, &request, &status) : NULL;
    if (!status)
        status = hidden_set(command->kernel, instance, launch->number, log, &request);
    if (!status)
        status = enqueue_after(launch, instance->handle,
                               ledger->out_of_order && log ? log->end : NULL, event);
    if (!status && log)
        log_remember_waits(log, &request);
    if (!status)
        ledger_add_launch(ledger, log, event ? *event : NULL, command->kernel->name,
                          launch->number);
    pthread_mutex_unlock(&ledger->lock);
    if (!status && variant->bit & ~binding->plan->launched)
        binding->plan->launched |= variant->bit;
    if (!status && watched)
        slow_watch_launch(*event, command->kernel->name, twin_file(binding->twin, binding->plan));
    if (own_event)
        next.clReleaseEvent(own_event);
    if (can_record || !status || instance->log)
        return status;
    /* quirks.h: NULL BUFFER */
    binding->needs_log = true;
    return enqueue_variant(launch, variant);
}
