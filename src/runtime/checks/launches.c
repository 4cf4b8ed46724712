/* Launches that the driver takes, but that cannot be meant: one with an axis that the kernel does
 * not know of, one that reads and writes an image through two arguments, and one that needs more
 * local memory than there is. */
#include "report/report.h"
#include "runtime/checks/checks.h"
#include "runtime/checks/refusals/limits.h"

#include <stdlib.h>
#include <string.h>

/* One report names every idle axis. */
static void check_axes(const struct launch *launch)
{
    unsigned idle = 0;
    for (unsigned axis = 0; axis < launch->dimensions; axis++)
        idle |= (unsigned)(launch->global[axis] > 1) << axis;
    if (!(idle &= launch->binding->plan->entry->idle_axes))
        return;
    const unsigned axis = (unsigned)__builtin_ctz(idle);
    struct fault fault = launch_range_fault(launch, KIND_API);
    fault_say(&fault,
              "%s never asks for an id on axis %u, but is launched with %zu work-items there",
              launch->command.kernel->name, axis, launch->global[axis]);
    for (unsigned other = axis + 1; other < launch->dimensions; other++)
        if (idle >> other & 1)
            fault_note(&fault, "the same holds for axis %u, with %zu", other,
                       launch->global[other]);
    fault_note(&fault, "they all do the same work, and store it in the same places");
    fault_note(&fault, "use get_global_id(%u) in the kernel, or give that axis a size of 1", axis);
    report(&fault);
}

static bool is_image_for(const struct kernel_entry *entry, cl_uint index, const char *qualifier)
{
    const struct parameter_entry *parameter = &entry->parameters.at[index];
    return parameter->takes == TAKES_IMAGE && strstr(parameter->type, qualifier);
}

/* Returns false if no image is both. */
static bool find_image_pair(const struct launch *launch, cl_uint *read, cl_uint *written)
{
    const struct kernel_entry *entry = launch->binding->plan->entry;
    const struct kernel *kernel = launch->command.kernel;
    for (*read = 0; *read < kernel->argument_count; ++*read) {
        const void *image = kernel->arguments[*read].handle;
        for (*written = 0; image && *written < kernel->argument_count; ++*written)
            if (*read != *written && kernel->arguments[*written].handle == image &&
                is_image_for(entry, *read, "read_only") &&
                is_image_for(entry, *written, "write_only"))
                return true;
    }
    return false;
}

static void check_images(const struct launch *launch)
{
    struct kernel *kernel = launch->command.kernel;
    const struct parameter_entry *parameters = launch->binding->plan->entry->parameters.at;
    cl_uint read, written;
    pthread_mutex_lock(&kernel->lock);
    const bool has_pair = find_image_pair(launch, &read, &written);
    pthread_mutex_unlock(&kernel->lock);
    if (!has_pair)
        return;
    struct fault fault = launch_range_fault(launch, KIND_API);
    fault_say(&fault,
              "one image is both the read_only argument %s and the write_only argument %s of %s",
              parameters[read].name, parameters[written].name, kernel->name);
    fault_note(&fault, "what the kernel then reads is undefined: write to a second image");
    report(&fault);
}

/* A launch that this thread is enqueueing with too much local memory. A driver that takes it may
 * crash before the call returns, so the launcher has a copy of the fault until then. */
static _Thread_local struct overfilling {
    const struct launch *launch;
    struct fault fault;
    struct held_fault *copy;
} * overfilling;

static bool is_judged(const struct launch *launch)
{
    return !launch_is_empty(launch) && launch->command.kernel->selected && launch->binding &&
           !launch->binding->why_unchecked;
}

static void begin_launch(struct launch *launch)
{
    const struct kernel *kernel = launch->command.kernel;
    if (!is_judged(launch) || !kernel_overfills_local_memory(kernel, launch->binding) ||
        overfilling || !(overfilling = malloc(sizeof *overfilling)))
        return;
    struct fault *fault = &overfilling->fault;
    *fault = launch_range_fault(launch, KIND_API);
    const char *rule = limits_explain_memory(fault, launch);
    fault_say(fault, "a launch of %s does not fit: %s", kernel->name, rule ? rule : NO_MEMORY);
    fault_note(fault, "the driver has not refused it, and may crash or overwrite other memory");
    overfilling->launch = launch;
    overfilling->copy = report_hold(fault);
}

/* A launch that the driver has refused is for refusals/ to judge. */
static void end_overfilling(cl_int status)
{
    struct overfilling ended = *overfilling;
    free(overfilling);
    overfilling = NULL;
    if (status)
        fault_free(&ended.fault);
    else
        report(&ended.fault);
    held_drop(ended.copy);
}

static void see_command(const struct command *command, cl_int status)
{
    const struct launch *launch = launch_of(command);
    if (launch && overfilling && overfilling->launch == launch)
        end_overfilling(status);
    if (status || !launch || !is_judged(launch))
        return;
    const struct kernel_entry *entry = launch->binding->plan->entry;
    check_axes(launch);
    if (entry->has_several_images)
        check_images(launch);
}

const struct host_check launch_check = {
    .kind = KIND_API, .begin_launch = begin_launch, .see_command = see_command};
