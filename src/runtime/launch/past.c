#include "runtime/launch/past.h"

static void remember_setup(const struct launch *launch, struct region *region)
{
    const struct kernel *kernel = launch->command.kernel;
    struct past_argument arguments[kernel->argument_count + 1];
    for (cl_uint i = 0; i < kernel->argument_count; i++) {
        const struct argument *argument = &kernel->arguments[i];
        bool is_whole =
            argument->has_bytes && argument->size == (size_t)region->kernel->parameters.at[i].size;
        arguments[i] = (struct past_argument){is_whole ? argument->bytes : NULL, argument->made};
    }
    struct past_setup setup = {launch->command.stack, launch_nd_range(launch), arguments};
    bool is_set = history_set(&region->history, region->kernel, &setup);
    region->shape = is_set ? launch->binding->shape : 0;
}

/* An argument's bytes stay at one address for as long as the shape is the same. */
void past_remember(const struct launch *launch, struct region *region)
{
    if (region->shape != launch->binding->shape || region->history.stack != launch->command.stack)
        remember_setup(launch, region);
    history_add(&region->history, launch->number);
}
