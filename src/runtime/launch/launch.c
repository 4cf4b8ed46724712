#include "runtime/launch/launch.h"

#include "classert.h"
#include "report/report.h"
#include "runtime/capture/capture.h"
#include "runtime/checks/released.h"
#include "runtime/collect/exit.h"
#include "runtime/collect/sharing.h"
#include "runtime/commands/path.h"
#include "runtime/commands/queues.h"
#include "runtime/commands/waits.h"
#include "runtime/launch/arguments.h"
#include "runtime/launch/choice.h"
#include "runtime/launch/enqueue.h"
#include "runtime/launch/in_use.h"
#include "runtime/launch/shadows.h"
#include "runtime/launch/unchecked.h"
#include "runtime/launch/uses.h"
#include "runtime/launch/verify.h"
#include "runtime/objects/shadow.h"
#include "runtime/objects/user_events.h"
#include "runtime/process.h"
#include "runtime/quirks.h"

#include <string.h>

/* How a launch was run. */
struct outcome {
    bool twin_ran;
    bool unbounded;          /* some argument points into no object that we know of */
    char why_no_races[128];  /* empty unless the twin ran without its race check */
    char why_unchecked[512]; /* empty if it was checked, or proved safe */
};

static atomic_uint_least64_t launches;

uint64_t launch_count(void)
{
    return launches;
}

static const struct variant *with_fewer_registers(const struct binding *binding)
{
    /* Each variant would have its own copy of a stateful program's variables. */
    unsigned registers = binding->twin->table->stateful
                             ? 0
                             : quirk_register_limit(binding->device, binding->range.local);
    return registers ? twin_limited(binding->twin, binding->plan, binding->proofs, registers)
                     : NULL;
}

static void run_twin(const struct launch *launch, const struct variant *variant,
                     struct outcome *outcome)
{
    if (variant && !variant->program) {
        snprintf(outcome->why_unchecked, sizeof outcome->why_unchecked, "%s",
                 variant->refusal ? variant->refusal : NO_MEMORY);
        return;
    }
    cl_int status = variant ? enqueue_variant(launch, variant) : CL_OUT_OF_HOST_MEMORY;
    if ((status == CL_OUT_OF_RESOURCES || status == CL_INVALID_WORK_GROUP_SIZE) &&
        (variant = with_fewer_registers(launch->binding)) && variant->program) {
        launch->binding->settled = variant;
        status = enqueue_variant(launch, variant);
    }
    outcome->twin_ran = !status;
    if ((*outcome->why_no_races = *launch->binding->why_no_races))
        strcpy(outcome->why_no_races, launch->binding->why_no_races);
    if (status)
        snprintf(outcome->why_unchecked, sizeof outcome->why_unchecked,
                 "its instrumented twin could not be launched: %s", classert_error_name(status));
}

static const char *why_no_twin(const struct launch *launch)
{
    const struct kernel *kernel = launch->command.kernel;
    if (!launch->binding)
        return NO_MEMORY;
    if (launch->binding->why_unchecked)
        return launch->binding->why_unchecked;
    return kernel->valued_count < kernel->argument_count ? "an argument is unset, or is no buffer"
                                                         : NULL;
}

static void try_twin(struct launch *launch, struct outcome *outcome)
{
    const char *reason = why_no_twin(launch);
    if (reason) {
        snprintf(outcome->why_unchecked, sizeof outcome->why_unchecked, "%s", reason);
        return;
    }
    /* Where the driver picks the local size, the twin gets the one that the original would. */
    const size_t *given = launch->local;
    size_t local[3] = {0};
    if (!given && launch->binding->facts.suggests_local_size &&
        quirk_local_size(launch->command.queue, launch->binding->device, launch->handle,
                         launch->dimensions, launch->offset, launch->global, local))
        launch->local = local;
    const struct variant *variant;
    bool needs_twin = choose_variant(launch, &variant);
    uses_find(&launch->command, launch->binding);
    if (needs_twin)
        run_twin(launch, variant, outcome);
    launch->local = given;
}

/* A launch of no work-items touches nothing, so it has nothing to check. */
static bool is_empty(const struct launch *launch)
{
    for (cl_uint axis = 0; axis < launch->dimensions; axis++)
        if (!launch->global[axis])
            return true;
    return false;
}

/* The original runs whenever no twin has, so the host also gets the driver's own error for a launch
 * that is wrong. */
static cl_int run(struct launch *launch, struct outcome *outcome)
{
    struct kernel *kernel = launch->command.kernel;
    outcome->twin_ran = false;
    *outcome->why_unchecked = 0;
    ledger_prepare_log(launch->command.ledger);
    pthread_mutex_lock(&kernel->lock);
    if (kernel->valued_count < kernel->argument_count)
        arguments_supply_assert_params(kernel);
    in_use_refresh(kernel);
    launch->binding = kernel_binding(kernel, launch->command.ledger->device);
    const bool has_shadows = options.checks & kind_bit(KIND_UNINIT);
    launch->shadows = has_shadows ? shadows_begin(launch) : NULL;
    if (kernel->selected && !is_empty(launch))
        try_twin(launch, outcome);
    cl_int status = outcome->twin_ran ? CL_SUCCESS : enqueue_original(launch);
    if (has_shadows)
        shadows_finish(launch, !status, kernel->selected && !*outcome->why_unchecked);
    outcome->unbounded = kernel->unbounded_count;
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
    } else if (!is_empty(launch)) {
        if (!outcome->twin_ran && options.checks)
            tally->proved_launches++;
        count_checked_program(launch);
        process_checks_on(launch->binding->device);
        if (outcome->twin_ran && *outcome->why_no_races) {
            report_gap(KIND_RACE);
            unchecked_kernel(kernel, false, launch->number, outcome->why_no_races);
        }
        if (outcome->unbounded) {
            report_gap(KIND_BOUNDS);
            unchecked_kernel(kernel, false, launch->number,
                             "an argument is neither a buffer nor inside an SVM allocation, so "
                             "its bounds are unknown");
        }
    }
}

static cl_int launch(struct launch *launch)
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
            shadows_end(false);
            unchecked_launch(NULL, 0, "a kernel was launched that could not be kept track of");
        }
        return status;
    }
    struct outcome outcome;
    command->launch_number = launch->number = ++launches;
    struct capture *capture = options.capture ? capture_begin(launch) : NULL;
    struct verification *verification = options.verify ? verify_begin(launch) : NULL;
    cl_int status = command_end(command, &wait, run(launch, &outcome));
    if (!status)
        count_launch(launch, &outcome);
    if (options.verify)
        verify_end(verification, launch, outcome.twin_ran);
    if (capture)
        capture_end(capture, launch, !status);
    if (!status && options.sync && !must_not_block && !user_events_may_block(UINT64_MAX))
        hook_finish(command->queue);
    return status;
}

cl_int hook_enqueue_nd_range_kernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                                    const size_t *offset, const size_t *global, const size_t *local,
                                    cl_uint waits, const cl_event *wait_list, cl_event *event)
{
    return launch(&(struct launch){
        .command = {"clEnqueueNDRangeKernel", queue, NO_WAIT, waits, wait_list, .event = event},
        .handle = kernel,
        .dimensions = dimensions,
        .offset = offset,
        .global = global,
        .local = local});
}

cl_int hook_enqueue_task(cl_command_queue queue, cl_kernel kernel, cl_uint waits,
                         const cl_event *wait_list, cl_event *event)
{
    const size_t one = 1;
    return launch(&(struct launch){
        .command = {"clEnqueueTask", queue, NO_WAIT, waits, wait_list, .event = event},
        .handle = kernel,
        .is_task = true,
        .dimensions = 1,
        .global = &one,
        .local = &one});
}
