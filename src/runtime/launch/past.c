#include "runtime/launch/past.h"

void past_remember(const struct launch *launch, struct log *log, const struct log_request *request)
{
    const struct kernel *kernel = launch->command.kernel;
    struct past_argument arguments[kernel->argument_count + 1];
    for (cl_uint i = 0; i < kernel->argument_count; i++) {
        const struct argument *argument = &kernel->arguments[i];
        bool is_whole =
            argument->has_bytes && argument->size == (size_t)request->kernel->parameters.at[i].size;
        arguments[i] = (struct past_argument){is_whole ? argument->bytes : NULL, argument->made};
    }
    struct past_launch past = {
        launch->number, request->stack, {.dimensions = launch->dimensions}, arguments};
    for (cl_uint axis = 0; axis < launch->dimensions; axis++) {
        past.range.offset[axis] = launch->offset ? launch->offset[axis] : 0;
        past.range.global[axis] = launch->global[axis];
        past.range.local[axis] = launch->local ? launch->local[axis] : 0;
    }
    history_add(log_history(log, request), request->kernel, &past);
}
