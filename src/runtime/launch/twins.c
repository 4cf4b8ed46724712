#include "runtime/launch/twins.h"

#include "classert.h"
#include "runtime/collect/ledger.h"
#include "runtime/launch/choice.h"
#include "runtime/launch/enqueue.h"
#include "runtime/launch/proofs.h"
#include "runtime/launch/uses.h"
#include "runtime/process.h"
#include "runtime/quirks.h"

/* What came of trying one twin. */
enum attempt { ATTEMPT_DONE, ATTEMPT_TOO_DEMANDING, ATTEMPT_FAILED };

static size_t largest_group(cl_kernel kernel, cl_device_id device)
{
    size_t size = 0;
    next.clGetKernelWorkGroupInfo(kernel, device, CL_KERNEL_WORK_GROUP_SIZE, sizeof size, &size,
                                  NULL);
    return size;
}

/* Whether a twin's failure may be for want of something that the original has enough of. */
static bool lacks_resources(const struct launch *launch, cl_int status)
{
    struct binding *binding = launch->binding;
    struct kernel *kernel = launch->command.kernel;
    const size_t *local = binding->range.local, items = local[0] * local[1] * local[2];
    if ((status != CL_OUT_OF_RESOURCES && status != CL_INVALID_WORK_GROUP_SIZE &&
         status != CL_MEM_OBJECT_ALLOCATION_FAILURE) ||
        kernel_local_memory(kernel, binding) > binding->facts.local_memory)
        return false;
    /* quirks.h: GROUP LIMIT */
    if (status != CL_INVALID_WORK_GROUP_SIZE)
        return items <= binding->facts.largest_group;
    if (items > largest_group(kernel->handle, binding->device))
        return false;
    const struct instance *instance = kernel_instance(kernel, binding->choice.variant, &status);
    return instance && items > largest_group(instance->handle, binding->device);
}

/* The kernels of a stateful program all have to run in one variant. */
static bool lacks_room(const struct binding *binding)
{
    bool any = binding->plan->entry->lacks_room;
    if (binding->twin->table->stateful)
        EACH_IN (kernel, binding->twin->table->kernels)
            any |= kernel->lacks_room;
    return any;
}

static enum attempt fail(enum attempt attempt, struct outcome *outcome, const char *reason,
                         const char *detail)
{
    if (!*outcome->why_unchecked)
        snprintf(outcome->why_unchecked, sizeof outcome->why_unchecked, "%s%s", reason, detail);
    return attempt;
}

static enum attempt run_twin(struct launch *launch, struct outcome *outcome)
{
    static const char not_launched[] = "its instrumented twin could not be launched: ";
    struct binding *binding = launch->binding;
    struct choice *choice = &binding->choice;
    if (lacks_room(binding))
        return fail(ATTEMPT_TOO_DEMANDING, outcome,
                    "its arguments leave no room for the hidden ones", "");
    if (choice->failure)
        return fail(ATTEMPT_TOO_DEMANDING, outcome, not_launched,
                    classert_error_name(choice->failure));
    const struct variant *variant = choose_variant(launch);
    if (!variant || !variant->program)
        return fail(ATTEMPT_TOO_DEMANDING, outcome,
                    variant && variant->refusal ? variant->refusal : NO_MEMORY, "");
    cl_int status = enqueue_variant(launch, variant);
    if ((outcome->twin_ran = !status))
        return ATTEMPT_DONE;
    if (binding->twin->table->stateful || !lacks_resources(launch, status))
        return fail(ATTEMPT_FAILED, outcome, not_launched, classert_error_name(status));
    choice->variant = NULL;
    if (choice->registers ||
        !(choice->registers = quirk_register_limit(binding->device, binding->range.local)))
        choice->failure = status;
    return run_twin(launch, outcome);
}

static struct binding *with_fewer_checks(const struct launch *launch)
{
    const unsigned checks = launch->binding->twin->instrumented->checks,
                   fewer = kinds_fewer(checks);
    return fewer == checks ? NULL
                           : kernel_with_checks(launch->command.kernel, launch->binding, fewer);
}

static void run_with_most_checks(struct launch *launch, struct outcome *outcome)
{
    struct binding *first = launch->binding;
    enum attempt attempt = proofs_need_twin(launch) ? run_twin(launch, outcome) : ATTEMPT_DONE;
    uses_find(&launch->command, first);
    while (attempt == ATTEMPT_TOO_DEMANDING && (launch->binding = with_fewer_checks(launch)))
        attempt = proofs_need_twin(launch) ? run_twin(launch, outcome) : ATTEMPT_DONE;
    if (attempt != ATTEMPT_DONE) {
        launch->binding = first;
        return;
    }
    outcome->checks = launch->binding->twin->instrumented->checks;
    const char *reason = first->twin->instrumented->why_fewer;
    if (!reason)
        reason = *outcome->why_unchecked ? outcome->why_unchecked : "it cannot be instrumented";
    const unsigned lost = launch->checks & ~outcome->checks;
    if (lost)
        launch_add_gap(launch, lost, "it runs without these checks: %s; with them, %s",
                       kinds_text(lost).text, reason);
    *outcome->why_unchecked = 0;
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

void twins_bind(struct launch *launch)
{
    struct kernel *kernel = launch->command.kernel;
    struct binding *usual = kernel_binding(kernel, launch->command.ledger->device);
    struct binding *other = launch->checks != options.checks && usual && !usual->why_unchecked
                                ? kernel_with_checks(kernel, usual, launch->checks)
                                : NULL;
    launch->binding = other ? other : usual;
}

void twins_try(struct launch *launch, struct outcome *outcome)
{
    const char *reason = why_no_twin(launch);
    if (reason) {
        fail(ATTEMPT_FAILED, outcome, reason, "");
        return;
    }
    /* Where the driver picks the local size, the twin gets the one that the original would. */
    const size_t *given = launch->local;
    size_t local[3] = {0};
    if (!given && launch->binding->facts.suggests_local_size &&
        quirk_local_size(launch->command.queue, launch->binding->device, launch->handle,
                         launch->dimensions, launch->offset, launch->global, local))
        launch->local = local;
    run_with_most_checks(launch, outcome);
    launch->local = given;
}
