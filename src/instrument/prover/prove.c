/* First each function is followed alone and blind, which takes linear time and settles literal and
 * masked indices. Then each kernel is followed through all its calls, for as long as its share of
 * the effort lasts. A kernel that runs out keeps the guards that the first pass left. */
#include "instrument/prover/prove.h"

#include "instrument/calls.h"
#include "instrument/guard.h"
#include "instrument/prover/follow.h"

enum {
    LEAST_EFFORT = 400000,
    EFFORT_PER_NODE = 16,
    MOST_EFFORT = 8000000,
    MOST_LAUNCH_TERMS = 8192, /* a launch with new arguments evaluates them all */
    HEAVIEST = 1 << 30,
};

static struct value parameter_value(const struct variable *parameter, bool from_launch)
{
    const struct type *type = parameter->type;
    int at = parameter->parameter;
    if (from_launch && type_is_scalar_integer(type))
        return (struct value){.term = term_input(input_of_parameter(at, TRAIT_VALUE),
                                                 range_of_type(type_code(type)))};
    if (!from_launch || !type_is_pointer(type))
        return value_unknown(type);
    struct range any = range_of_type(64);
    return (struct value){.term = term_input(input_of_parameter(at, TRAIT_VALUE), any),
                          .size = term_input(input_of_parameter(at, TRAIT_SIZE), any),
                          .address = term_input(input_of_parameter(at, TRAIT_ADDRESS), any),
                          .flags = term_input(input_of_parameter(at, TRAIT_FLAGS), any),
                          .given = term_constant(1)};
}

/* Returns whether the effort lasted. */
static bool follow_root(struct prover prover, struct function *function)
{
    size_t effort = 0;
    prover.effort = &effort;
    prover.weight = 1;
    prover.state.live = term_constant(0);
    struct value *arguments = arena_new(function->parameters.count * sizeof *arguments);
    EACH (struct variable, parameter, function->parameters)
        arguments[parameter->parameter] = parameter_value(parameter, !prover.alone);
    follow_function(&prover, function, arguments);
    return !prover_is_spent(&prover);
}

static bool always_holds(const struct guard *guard)
{
    return guard->visited && guard->method->claim && term_holds(term_range(guard->claim));
}

static void prove_alone(struct function *function, bool *has_doubts)
{
    void *mark = arena_new(1);
    follow_root((struct prover){.alone = true, .most_effort = SIZE_MAX}, function);
    EACH (struct guard, guard, function->guards) {
        guard->proved |= always_holds(guard);
        guard->visited = false;
        has_doubts[function->number] |= !guard->proved;
    }
    EACH (struct node, call, function->calls)
        has_doubts[function->number] |= has_doubts[call->function->number];
    terms_reset();
    arena_rewind(mark);
}

/* Appends a term after its operands, as five numbers, and returns its new number. */
static json_int_t export_term(json_t *terms, uint32_t *numbers, uint32_t number)
{
    if (numbers[number])
        return numbers[number] - 1;
    const struct term *term = term_at(number);
    json_int_t cells[] = {term->op, term->n, 0, 0, 0};
    for (int i = 0; number && i < 3; i++)
        cells[2 + i] = export_term(terms, numbers, term->operand[i]);
    for (int i = 0; i < TERM_CELLS; i++)
        json_array_append_new(terms, json_integer(cells[i]));
    numbers[number] = (uint32_t)(json_array_size(terms) / TERM_CELLS);
    return numbers[number] - 1;
}

/* Writes one row for each guard that the kernel reaches, in their order. */
static void prove_kernel(struct prover limits, struct function *kernel, const struct list *reach)
{
    void *mark = arena_new(1);
    bool lasted = follow_root(limits, kernel);
    uint32_t holds = term_constant(1);
    json_t *rows = json_array(), *terms = json_array();
    uint32_t *numbers = arena_new(terms_count() * sizeof *numbers);
    export_term(terms, numbers, 0);
    EACH (struct function, function, *reach)
        EACH (struct guard, guard, function->guards) {
            if (guard->proved)
                continue;
            json_int_t term = -1;
            guard->visited &= lasted;
            if (always_holds(guard))
                term = export_term(terms, numbers, holds);
            else if (guard->visited && guard->method->claim && term_varies(guard->claim) &&
                     json_array_size(terms) / TERM_CELLS < MOST_LAUNCH_TERMS)
                term = export_term(terms, numbers, guard->claim);
            guard->doubted |= !always_holds(guard);
            guard->visited = false;
            int weight = guard->weight < HEAVIEST ? (int)guard->weight : HEAVIEST;
            json_array_append_new(rows, json_pack("[iIii]", -1, term, weight, guard->method->role));
        }
    json_object_set_new(kernel->entry, "guards", rows);
    json_object_set_new(kernel->entry, "terms", terms);
    terms_reset();
    arena_rewind(mark);
}

static bool is_needed(const struct guard *guard, bool anything_suppresses)
{
    return guard->doubted && (anything_suppresses || guard->method->role != ROLE_ENDS_LOOP);
}

/* Drops the rows of guards that every kernel has proved, and numbers the launch-time proofs. */
static void settle_rows(struct program *program, const struct function *kernel,
                        const struct list *reach, bool anything_suppresses)
{
    json_t *rows = json_object_get(kernel->entry, "guards"), *kept = json_array();
    size_t at = 0;
    EACH (struct function, function, *reach)
        EACH (struct guard, guard, function->guards) {
            json_t *row = guard->proved ? NULL : json_array_get(rows, at++);
            if (!row || !is_needed(guard, anything_suppresses))
                continue;
            if (table_cell(row, GUARD_TERM) >= 0 || guard->method->role == ROLE_ENDS_LOOP) {
                guard->proof = guard->proof < 0 ? program->proofs++ : guard->proof;
                json_array_set_new(row, GUARD_PROOF, json_integer(guard->proof));
            }
            json_array_append(kept, row);
        }
    json_object_set_new(kernel->entry, "guards", kept);
}

void prove(struct program *program)
{
    bool *has_doubts = arena_new(program->functions.count), anything_suppresses = false;
    size_t nodes = 0;
    EACH (struct function, function, program->reached) {
        prove_alone(function, has_doubts);
        nodes += function->node_count;
    }
    struct list *reaches = arena_new(program->functions.count * sizeof *reaches);
    EACH (struct function, kernel, program->kernels) {
        if (kernel->obstacle)
            continue;
        size_t share =
            LEAST_EFFORT + EFFORT_PER_NODE * (kernel->node_count + nodes / program->kernels.count);
        reaches[kernel->number] = calls_reach(program, kernel);
        prove_kernel((struct prover){.has_doubts = has_doubts,
                                     .most_effort = share < MOST_EFFORT ? share : MOST_EFFORT},
                     kernel, &reaches[kernel->number]);
    }
    EACH (struct function, function, program->reached)
        EACH (struct guard, guard, function->guards)
            anything_suppresses |= guard->doubted && guard->method->role == ROLE_SUPPRESSES;
    EACH (struct function, kernel, program->kernels)
        settle_rows(program, kernel, &reaches[kernel->number], anything_suppresses);
    EACH (struct function, function, program->reached)
        EACH (struct guard, guard, function->guards)
            guard->proved = !is_needed(guard, anything_suppresses);
}
