/* Launches that the driver takes, but that cannot be meant: one with an axis that the kernel does
 * not know of, and one that reads and writes an image through two arguments. */
#include "report/report.h"
#include "runtime/checks/checks.h"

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

static void see_command(const struct command *command, cl_int status)
{
    const struct launch *launch = launch_of(command);
    if (status || !launch || !command->kernel->selected || !launch->binding ||
        launch->binding->why_unchecked)
        return;
    const struct kernel_entry *entry = launch->binding->plan->entry;
    for (unsigned axis = 0; axis < launch->dimensions; axis++)
        if (!launch->global[axis])
            return;
    check_axes(launch);
    if (entry->has_several_images)
        check_images(launch);
}

const struct host_check launch_check = {.kind = KIND_API, .see_command = see_command};
