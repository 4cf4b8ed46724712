#include "runtime/launch/proofs.h"

#include "runtime/checks/checks.h"
#include "runtime/process.h"
#include "sites/layout.h"

#include <stdlib.h>
#include <string.h>

static void describe_axis(struct range *inputs, const struct launch_range *range, int axis,
                          size_t largest_group)
{
    wide offset = range->offset[axis], global = range->global[axis], local = range->local[axis];
    wide most = local ? local : global < (wide)largest_group ? global : (wide)largest_group;
    wide least = local ? local : 1;
    most += !most;
    /* From OpenCL 2.0 on, the last group may be smaller. */
    wide most_groups = (global + least - 1) / least;
    inputs[input_of_geometry(GLOBAL_ID, axis)] = range_between(offset, offset + global - 1);
    inputs[input_of_geometry(LOCAL_ID, axis)] = range_between(0, most - 1);
    inputs[input_of_geometry(GROUP_ID, axis)] = range_between(0, most_groups - 1);
    inputs[input_of_geometry(GLOBAL_SIZE, axis)] = range_point(global);
    inputs[input_of_geometry(LOCAL_SIZE, axis)] = range_between(global % least ? 1 : least, most);
    inputs[input_of_geometry(GROUP_COUNT, axis)] =
        range_between((global + most - 1) / most, most_groups);
    inputs[input_of_geometry(GLOBAL_OFFSET, axis)] = range_point(offset);
}

static struct range integer_of(const struct argument *argument,
                               const struct parameter_entry *parameter)
{
    union {
        uint8_t u8;
        uint16_t u16;
        uint32_t u32;
        uint64_t u64;
    } bits;
    size_t size = (size_t)parameter->size;
    if (!argument->has_bytes || argument->size != size || size > sizeof bits)
        return range_of_type(parameter->integer);
    memcpy(&bits, argument->bytes, size);
    return range_convert(range_point(size == 1   ? bits.u8
                                     : size == 2 ? bits.u16
                                     : size == 4 ? bits.u32
                                                 : bits.u64),
                         parameter->integer);
}

static struct range *describe_launch(const struct launch *launch)
{
    const struct kernel *kernel = launch->command.kernel;
    const struct binding *binding = launch->binding;
    struct range *inputs =
        calloc((size_t)input_of_parameter((int)kernel->argument_count, 0), sizeof *inputs);
    if (!inputs)
        return NULL;
    size_t largest_group = binding->facts.largest_group ? binding->facts.largest_group : SIZE_MAX;
    for (int axis = 0; axis < 3; axis++)
        describe_axis(inputs, &binding->range, axis, largest_group);
    for (int i = 0; i < (int)kernel->argument_count; i++) {
        const struct parameter_entry *parameter = &binding->plan->entry->parameters.at[i];
        const struct extent *extent = &kernel->arguments[i].extent;
        struct range address = range_of_type(64);
        address.zeros = extent->zeros;
        inputs[input_of_parameter(i, TRAIT_VALUE)] =
            binding->plan->value_matters[i] ? integer_of(&kernel->arguments[i], parameter)
                                            : range_point(extent->offset);
        inputs[input_of_parameter(i, TRAIT_SIZE)] = range_point(extent->size);
        inputs[input_of_parameter(i, TRAIT_ADDRESS)] = address;
        inputs[input_of_parameter(i, TRAIT_FLAGS)] =
            range_point(extent->flags | checks_argument_flags(launch, (cl_uint)i));
    }
    return inputs;
}

static void prove(const struct launch *launch)
{
    const struct kernel *kernel = launch->command.kernel;
    struct binding *binding = launch->binding;
    binding->proved_version = kernel->facts_version;
    binding->choice = (struct choice){0};
    memset(binding->proofs, 0, binding->twin->proof_words * sizeof *binding->proofs);
    /* Each variant would have its own copy of a program's variables. */
    bool keeps_all = options.prove == PROVE_NEVER || binding->twin->table->stateful;
    struct range *inputs = describe_launch(launch);
    struct range *ranges = plan_evaluate(binding->plan, inputs);
    binding->all_proved = plan_prove(binding->plan, keeps_all ? NULL : ranges, binding->proofs);
    footprints_evaluate(binding->footprints, ranges);
    free(ranges);
    free(inputs);
    if (!binding->twin->table->stateful)
        checks_choose_settings(launch, binding->choice.settings);
}

bool proofs_need_twin(const struct launch *launch)
{
    static atomic_uint_least64_t shapes;
    const struct kernel *kernel = launch->command.kernel;
    struct binding *binding = launch->binding;
    bool needs_proof = launch_update_range(launch, &binding->range) ||
                       binding->proved_version != kernel->facts_version;
    if (needs_proof)
        prove(launch);
    if (needs_proof || binding->objects_version != kernel->objects_version) {
        binding->objects_version = kernel->objects_version;
        binding->shape = ++shapes;
    }
    return !binding->all_proved || binding->plan->entry->needs_twin;
}
