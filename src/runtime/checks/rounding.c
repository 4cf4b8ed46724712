/* Gives a twin that rounds otherwise its noise, which is the launch's state for this check. */
#include "runtime/checks/checks.h"

static cl_int pass_arguments(struct launch *launch, const struct passing *passing)
{
    const cl_ulong none = 0, *noise = launch->states[KIND_ROUNDING];
    return next.clSetKernelArg(passing->kernel, passing->index, sizeof none, noise ? noise : &none);
}

const struct host_check rounding_check = {.kind = KIND_ROUNDING, .pass_arguments = pass_arguments};
