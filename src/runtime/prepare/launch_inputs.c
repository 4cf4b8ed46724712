#include "runtime/prepare/launch_inputs.h"

#include <stdlib.h>

struct launch_inputs *launch_inputs_hold(struct launch_inputs *inputs)
{
    if (inputs)
        atomic_fetch_add_explicit(&inputs->references, 1, memory_order_relaxed);
    return inputs;
}

void launch_inputs_drop(struct launch_inputs *inputs)
{
    if (!inputs || --inputs->references)
        return;
    instrumented_drop(inputs->owner);
    free(inputs);
}
