#include "runtime/launch/launch.h"

#include "report/report.h"
#include "runtime/checks/checks.h"
#include "runtime/checks/released.h"
#include "runtime/collect/exit.h"
#include "runtime/collect/sharing.h"
#include "runtime/commands/path.h"
#include "runtime/commands/queues.h"
#include "runtime/commands/waits.h"
#include "runtime/launch/arguments.h"
#include "runtime/launch/enqueue.h"
#include "runtime/launch/in_use.h"
#include "runtime/launch/unchecked.h"
#include "runtime/launch/uses.h"
#include "runtime/objects/user_events.h"
#include "runtime/process.h"

#include <stdlib.h>
#include <utlist.h>

static atomic_uint_least64_t launches;

uint64_t launch_count(void)
{
    return launches;
}

/* The original runs whenever no twin has, so the host also gets the driver's own error for a launch
 * that is wrong. */
static cl_int run(struct launch *launch, struct outcome *outcome)
{
    struct kernel *kernel = launch->command.kernel;
    outcome->twin_ran = false;
    outcome->checks = 0;
    *outcome->why_unchecked = 0;
    ledger_prepare_log(launch->command.ledger);
    pthread_mutex_lock(&kernel->lock);
    if (kernel->valued_count < kernel->argument_count)
        arguments_supply_assert_params(kernel);
    in_use_refresh(kernel);
    twins_bind(launch);
    checks_begin_launch(launch);
    if (kernel->selected && !launch_is_empty(launch))
        twins_try(launch, outcome);
    cl_int status = outcome->twin_ran ? CL_SUCCESS : enqueue_original(launch);
    checks_end_launch(launch, !status && !launch_is_empty(launch), outcome->checks);
    if (kernel->unbounded_count)
        launch_add_gap(launch, kind_bit(KIND_BOUNDS),
                       "an argument is neither a buffer nor inside an SVM allocation, so "
                       "its bounds are unknown");
    pthread_mutex_unlock(&kernel->lock);
    launch->command.ran_unchecked = *outcome->why_unchecked;
    return status;
}

static void count_checked_program(const struct launch *launch)
{
    struct program *program = launch->command.kernel->program;
    if (program->counted || atomic_exchange(&program->counted, true))
        return;
    tally->checked_programs++;
    const struct instrumented *unit = launch->binding->twin->instrumented;
    const struct access_counts *accesses = &unit->table->accesses;
    if (options.verbose)
        report_remark(
            "checking %s: %lld accesses checked, %lld proved safe, %lld of unknown origin",
            program->title ? program->title : unit->name, accesses->checked, accesses->proved,
            accesses->unknown);
}

static void count_launch(const struct launch *launch, const struct outcome *outcome)
{
    const struct kernel *kernel = launch->command.kernel;
    if (kernel->selected && *outcome->why_unchecked) {
        unchecked_launch(kernel, launch->number, outcome->why_unchecked);
        return;
    }
    tally->launches++;
    if (!kernel->selected) {
        tally->skipped_launches++;
    } else if (!launch_is_empty(launch)) {
        if (!outcome->twin_ran && options.checks)
            tally->proved_launches++;
        count_checked_program(launch);
        process_checks_on(launch->binding->device);
    }
}

static void report_gaps(const struct launch *launch, bool is_wanted)
{
    struct gap *gap, *following;
    LL_FOREACH_SAFE (launch->gaps, gap, following) {
        for (enum kind kind = 0; is_wanted && kind < KIND_COUNT; kind++)
            if (gap->kinds & kind_bit(kind))
                report_gap(kind);
        if (is_wanted)
            unchecked_kernel(launch->command.kernel, launch->number,
                             gap->reason ? gap->reason : NO_MEMORY);
        free(gap->reason);
        free(gap);
    }
}

cl_int launch_enqueue(struct launch *launch, const struct tool *const *tools, size_t count)
{
    struct command *command = &launch->command;
    struct kernel *kernel = kernel_find(launch->handle);
    cl_int refusal = kernel ? released_refuse_launch(kernel, command->call) : CL_SUCCESS;
    if (refusal)
        return refusal;
    struct ledger *ledger = queue_open_ledger(command->queue);
    bool well_formed = launch->dimensions >= 1 && launch->dimensions <= 3 && launch->global &&
                       !command->waits == !command->wait_list;
    if (ledger && well_formed) {
        command->kernel = kernel;
        command->ledger = ledger;
    }
    struct use uses[MOST_USES];
    command->uses = uses;
    uses_find_host_writes(command);
    collect_at_exit();
    struct ledger_wait wait = command_begin(command);
    if (!command->kernel) {
        cl_int status = command_end(command, &wait, enqueue_unrecorded(launch));
        if (!status && well_formed) {
            checks_end_launch(launch, true, 0);
            unchecked_launch(NULL, 0, "a kernel was launched that could not be kept track of");
        }
        return status;
    }
    struct outcome outcome;
    command->launch_number = launch->number = ++launches;
    launch->checks = options.checks;
    void *states[count + 1];
    for (size_t i = 0; i < count; i++)
        states[i] = tools[i]->begin(launch);
    cl_int status = command_end(command, &wait, run(launch, &outcome));
    if (!status)
        count_launch(launch, &outcome);
    report_gaps(launch, !status && outcome.checks);
    while (count--)
        tools[count]->end(states[count], launch, status ? NULL : &outcome);
    if (!status && options.sync && !must_not_block && !user_events_may_block(UINT64_MAX))
        finish_unasked(command->queue);
    return status;
}
