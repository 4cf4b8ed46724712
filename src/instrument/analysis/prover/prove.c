/* The prover makes two passes over the guards. The first takes each function by itself, and ignores
 * its variables and calls. That takes linear time, and proves indices such as a[3] and a[i & 7].
 * The second follows each kernel through all its calls, within a limit on the work, called effort.
 * A kernel that exceeds the limit keeps the guards that the first pass left. For the hazard check
 * there is a third pass, which formulas.h describes. */
#include "instrument/analysis/prover/prove.h"

#include "instrument/analysis/calls.h"
#include "instrument/analysis/prover/atomics.h"
#include "instrument/analysis/prover/follow.h"
#include "instrument/analysis/prover/footprints.h"
#include "instrument/analysis/prover/parts.h"
#include "instrument/model/guard.h"

enum {
    LEAST_EFFORT = 400000,
    EFFORT_PER_NODE = 16,
    MOST_EFFORT = 8000000,
    MOST_LAUNCH_TERMS = 8192, /* a launch with new arguments evaluates them all */
    HEAVIEST = 256, /* the deeper a nest of loops is, the fewer turns each tends to have */
};

static struct value parameter_value(const struct variable *parameter, bool from_launch)
{
    const struct type *type = parameter->type;
    int at = parameter->parameter;
    if (from_launch && type_is_scalar_integer(type))
        return (struct value){.term = term_input(input_of_parameter(at, TRAIT_VALUE),
                                                 range_of_type(type_code(type)))};
    if (from_launch && type->category == TYPE_SAMPLER)
        return (struct value){
            .term = term_input(input_of_parameter(at, TRAIT_FLAGS), range_of_type(2))};
    if (from_launch && type->category == TYPE_IMAGE)
        return (struct value){.parameter = term_constant(at + 1)};
    if (!from_launch || !type_is_pointer(type))
        return value_unknown(type);
    struct range any = range_of_type(64);
    return (struct value){.term = term_input(input_of_parameter(at, TRAIT_VALUE), any),
                          .size = term_input(input_of_parameter(at, TRAIT_SIZE), any),
                          .address = term_input(input_of_parameter(at, TRAIT_ADDRESS), any),
                          .flags = term_input(input_of_parameter(at, TRAIT_FLAGS), any),
                          .given = term_constant(1),
                          .parameter = term_constant(at + 1)};
}

/* Follows a function from its start. Returns false if that took too much effort. */
static bool follow_root(struct prover prover, struct function *function)
{
    size_t effort = 0;
    prover.effort = &effort;
    prover.weight = 1;
    prover.state.live = term_constant(0);
    prover.state.sure = term_constant(1);
    struct value *arguments = arena_new(function->parameters.count * sizeof *arguments);
    EACH (struct variable, parameter, function->parameters)
        arguments[parameter->parameter] = prover.is_exact
                                              ? formulas_parameter(parameter)
                                              : parameter_value(parameter, !prover.skips_calls);
    follow_function(&prover, function, arguments, NULL);
    return !out_of_effort(&prover);
}

static bool always_holds(const struct guard *guard)
{
    return guard->visited && guard->method->claim && term_holds(term_range(guard->claim));
}

static void prove_alone(struct function *function, bool *has_unproved)
{
    void *mark = arena_new(1);
    follow_root((struct prover){.skips_calls = true, .most_effort = SIZE_MAX}, function);
    EACH (struct guard, guard, function->guards) {
        guard->proved |= always_holds(guard);
        guard->visited = false;
        has_unproved[function->number] |= !guard->proved;
    }
    has_unproved[function->number] |= function->has_footprint;
    EACH (struct node, call, function->calls)
        has_unproved[function->number] |= has_unproved[call->function->number];
    terms_reset();
    arena_rewind(mark);
}

static int export_if_room(struct export *export, int term)
{
    return term >= 0 && export->terms.count < MOST_LAUNCH_TERMS
               ? term_export(export, (uint32_t)term)
               : -1;
}

/* Gives the kernel's entry one row for each guard that it reaches, in their order. */
static void prove_kernel(struct prover limits, struct function *kernel, const struct list *reach)
{
    void *mark = arena_new(1);
    footprints_begin(kernel);
    bool lasted = follow_root(limits, kernel);
    uint32_t holds = term_constant(1);
    struct kernel_entry *entry = kernel->entry;
    struct export export = export_start();
    footprints_end();
    EACH_IN (row, entry->footprints) {
        row->bytes = export_if_room(&export, row->bytes);
        row->given = export_if_room(&export, row->given);
    }
    EACH (struct function, function, *reach)
        EACH (struct guard, guard, function->guards) {
            if (guard->proved)
                continue;
            int term = -1;
            guard->visited &= lasted;
            if (always_holds(guard))
                term = term_export(&export, holds);
            else if (guard->visited && guard->method->claim && term_varies(guard->claim))
                term = export_if_room(&export, (int)guard->claim);
            guard->unproved |= !always_holds(guard);
            guard->visited = false;
            unsigned weight = guard->weight < HEAVIEST ? (unsigned)guard->weight : HEAVIEST;
            *APPEND(entry->guards) = (struct guard_entry){-1, term, weight, guard->method->role, 0};
        }
    entry->terms.at = export.terms.at;
    entry->terms.count = export.terms.count;
    terms_reset();
    arena_rewind(mark);
}

static void find_formulas(const struct program *program, struct function *kernel,
                          const bool *has_unproved)
{
    void *mark = arena_new(1);
    formulas_begin(kernel);
    parts_begin(program);
    follow_root((struct prover){.is_exact = true,
                                .skips_guards = true,
                                .has_unproved = has_unproved,
                                .most_effort = LEAST_EFFORT},
                kernel);
    formulas_end();
    terms_reset();
    arena_rewind(mark);
}

static bool is_needed(const struct guard *guard, bool anything_suppresses)
{
    return guard->unproved && (anything_suppresses || guard->method->role != ROLE_ENDS_LOOP);
}

/* Drops the rows of guards that every kernel has proved, and gives a bit to each guard that a
 * launch may prove. */
static void settle_rows(struct program *program, const struct function *kernel,
                        const struct list *reach, bool anything_suppresses)
{
    struct guard_entry *rows = kernel->entry->guards.at;
    size_t at = 0, kept = 0;
    EACH (struct function, function, *reach)
        EACH (struct guard, guard, function->guards) {
            struct guard_entry *row = guard->proved ? NULL : &rows[at++];
            if (!row || !is_needed(guard, anything_suppresses))
                continue;
            const struct method *method = guard->method;
            if (method->is_data_free && method->is_data_free(guard))
                row->proved_by = method->verdicts ? method->verdicts(guard) : method->kinds;
            if (row->term >= 0 || row->proved_by || method->role == ROLE_ENDS_LOOP) {
                guard->proof = guard->proof < 0 ? program->proofs++ : guard->proof;
                row->proof = guard->proof;
            }
            rows[kept++] = *row;
        }
    kernel->entry->guards.count = kept;
}

void prove(struct program *program)
{
    bool *has_unproved = arena_new(program->functions.count), anything_suppresses = false;
    size_t nodes = 0;
    values_start(program);
    EACH (struct function, function, program->reached) {
        prove_alone(function, has_unproved);
        nodes += function->node_count;
    }
    struct list *reaches = arena_new(program->functions.count * sizeof *reaches);
    EACH (struct function, kernel, program->kernels) {
        if (kernel->why_unchecked)
            continue;
        size_t share =
            LEAST_EFFORT + EFFORT_PER_NODE * (kernel->node_count + nodes / program->kernels.count);
        reaches[kernel->number] = calls_reach(program, kernel);
        kernel->entry->reach.order_matters = atomics_order_matters(&reaches[kernel->number]);
        prove_kernel((struct prover){.has_unproved = has_unproved,
                                     .most_effort = share < MOST_EFFORT ? share : MOST_EFFORT},
                     kernel, &reaches[kernel->number]);
        if (kernel->entry->footprints.count)
            find_formulas(program, kernel, has_unproved);
    }
    EACH (struct function, function, program->reached)
        EACH (struct guard, guard, function->guards)
            anything_suppresses |= guard->unproved && guard->method->role == ROLE_SUPPRESSES;
    EACH (struct function, kernel, program->kernels)
        settle_rows(program, kernel, &reaches[kernel->number], anything_suppresses);
    EACH (struct function, function, program->reached)
        EACH (struct guard, guard, function->guards)
            guard->proved = !is_needed(guard, anything_suppresses);
}
