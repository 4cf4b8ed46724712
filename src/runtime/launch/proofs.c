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
            binding->plan->value_matters[i] && parameter->integer
                ? integer_of(&kernel->arguments[i], parameter)
                : range_point(extent->offset);
        inputs[input_of_parameter(i, TRAIT_SIZE)] = range_point(extent->size);
        inputs[input_of_parameter(i, TRAIT_ADDRESS)] = address;
        inputs[input_of_parameter(i, TRAIT_FLAGS)] =
            range_point(extent->flags | checks_argument_flags(launch, (cl_uint)i));
    }
    return inputs;
}

/* Writes all that tells the launch's shape from another, and returns the size of that. With NULL it
 * only counts. Objects are named by how they overlap, so that new buffers make no new shape. */
static size_t write_key(const struct launch *launch, char *key)
{
    const struct kernel *kernel = launch->command.kernel;
    const struct binding *binding = launch->binding;
    size_t size = sizeof binding->range;
    if (key)
        memcpy(key, &binding->range, size);
    for (const struct argument *argument = kernel->arguments;
         argument < kernel->arguments + kernel->argument_count; argument++) {
        const size_t index = (size_t)(argument - kernel->arguments);
        const bool is_value = binding->plan->entry->parameters.at[index].takes == TAKES_VALUE;
        const size_t more = !is_value ? sizeof argument->extent
                            : binding->plan->value_matters[index] && argument->has_bytes
                                ? argument->size
                                : 0;
        if (key && more && is_value) {
            memcpy(key + size, argument->bytes, more);
        } else if (key && more) {
            const struct argument *first = kernel->arguments;
            struct extent extent = argument->extent;
            while (first->extent.whole != extent.whole)
                first++;
            extent.whole = (uintptr_t)(first - kernel->arguments);
            extent.start -= first->extent.start;
            memcpy(key + size, &extent, more);
        }
        size += more;
    }
    return size;
}

/* Gives the binding the proofs and the footprints that follow from the launch's own numbers.
 * Returns false for lack of memory. */
static bool evaluate(const struct launch *launch)
{
    struct binding *binding = launch->binding;
    struct range *inputs = describe_launch(launch);
    struct range *ranges = plan_evaluate(binding->plan, inputs);
    memset(binding->proofs, 0, binding->twin->proof_words * sizeof *binding->proofs);
    if (ranges)
        plan_prove(binding->plan, ranges, binding->proofs);
    footprints_evaluate(binding->footprints, ranges);
    bool is_whole = ranges;
    free(ranges);
    free(inputs);
    return is_whole;
}

static void evaluate_or_recall(const struct launch *launch)
{
    struct binding *binding = launch->binding;
    struct shapes *shapes = &binding->plan->experience->shapes;
    const size_t of_proofs = binding->twin->proof_words * sizeof *binding->proofs;
    const size_t of_footprints =
        binding->plan->entry->footprints.count * sizeof *binding->footprints->at;
    char key[write_key(launch, NULL)], facts[of_proofs + of_footprints + 1];
    write_key(launch, key);
    binding->verdicts = shapes->verdicts;
    binding->trial = (struct shape_trial){0};
    if (shapes_find(shapes, key, sizeof key, facts, sizeof facts - 1, &binding->trial)) {
        memcpy(binding->proofs, facts, of_proofs);
        memcpy(binding->footprints->at, facts + of_proofs, of_footprints);
    } else if (evaluate(launch)) {
        memcpy(mempcpy(facts, binding->proofs, of_proofs), binding->footprints->at, of_footprints);
        binding->trial = shapes_add(shapes, key, sizeof key, facts, sizeof facts - 1);
    }
}

static void choose_settings(const struct launch *launch)
{
    struct binding *binding = launch->binding;
    const unsigned clean = binding->trial.clean;
    binding->trial.clean = 0;
    checks_choose_settings(launch, binding->choice.untried);
    binding->trial.clean = clean;
    checks_choose_settings(launch, binding->choice.settings);
}

static void prove(const struct launch *launch, bool foresees)
{
    struct binding *binding = launch->binding;
    const struct kernel_entry *entry = binding->plan->entry;
    binding->proved_version = launch->command.kernel->facts_version;
    binding->choice = (struct choice){0};
    evaluate_or_recall(launch);
    /* Each variant would have its own copy of a program's variables. */
    const bool keeps_all = options.prove == PROVE_NEVER || binding->twin->table->stateful;
    /* A driver that picks the size of the groups need not pick it again. */
    if (keeps_all || (!binding->range.local[0] && entry->sees_groups))
        binding->trial = (struct shape_trial){0};
    if (foresees && binding->trial.is_due)
        binding->trial.clean = ~0U;
    binding->trial.clean &= checks_trusted_kinds(launch);
    if (keeps_all)
        memset(binding->proofs, 0, binding->twin->proof_words * sizeof *binding->proofs);
    binding->all_proved =
        !keeps_all && plan_conclude(binding->plan, binding->trial.clean, binding->proofs);
    if (!binding->twin->table->stateful)
        choose_settings(launch);
}

static bool needs_twin(const struct binding *binding)
{
    return !binding->all_proved || binding->plan->entry->needs_twin;
}

bool proofs_foresee(const struct launch *launch, bool foresees)
{
    prove(launch, foresees);
    return needs_twin(launch->binding);
}

bool proofs_need_twin(const struct launch *launch)
{
    static atomic_uint_least64_t shapes;
    const struct kernel *kernel = launch->command.kernel;
    struct binding *binding = launch->binding;
    bool needs_proof = launch_update_range(launch, &binding->range) ||
                       binding->proved_version != kernel->facts_version ||
                       binding->verdicts != binding->plan->experience->shapes.verdicts;
    if (needs_proof)
        prove(launch, false);
    if (needs_proof || binding->objects_version != kernel->objects_version) {
        binding->objects_version = kernel->objects_version;
        binding->shape = ++shapes;
    }
    return needs_twin(binding);
}
