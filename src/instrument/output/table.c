#include "instrument/output/table.h"

#include "instrument/analysis/calls.h"
#include "instrument/model/guard.h"
#include "instrument/model/layouts.h"
#include "instrument/output/size.h"

#include <string.h>

static enum takes takes_of(const struct type *type)
{
    if (type_is_pointer(type))
        return type->element->space == SPACE_LOCAL ? TAKES_LOCAL : TAKES_BUFFER;
    return type->category == TYPE_IMAGE     ? TAKES_IMAGE
           : type->category == TYPE_SAMPLER ? TAKES_SAMPLER
           : type->category == TYPE_OTHER   ? TAKES_OTHER
                                            : TAKES_VALUE;
}

static void describe_lanes(struct parameter_entry *entry, const struct type *type)
{
    const struct type *number = type_is_pointer(type) ? type->element : type;
    if (!type_is_number(number))
        return;
    entry->lane_type = number->category == TYPE_FLOAT
                           ? (number->bits == 64 ? VALUE_DOUBLE : VALUE_FLOAT)
                           : (number->is_signed ? VALUE_SIGNED : VALUE_UNSIGNED);
    entry->lane_bits = number->bits;
    entry->lanes = number->lanes;
}

void table_add_kernels(struct program *program)
{
    struct site_table *table = program->table;
    table->kernels.at = arena_new(program->kernels.count * sizeof *table->kernels.at);
    EACH (struct function, kernel, program->kernels) {
        struct kernel_entry *entry = kernel->entry = &table->kernels.at[table->kernels.count++];
        entry->name = kernel->name;
        entry->place = unit_place(program->unit, kernel->at);
        entry->why_unchecked = kernel->why_unchecked;
        EACH (struct variable, parameter, kernel->parameters) {
            const struct type *type = parameter->type;
            *APPEND(entry->parameters) = (struct parameter_entry){
                .name = parameter->name,
                .type = type_full_name(type),
                .takes = takes_of(type),
                .layout = layout_add(table, type_is_pointer(type) ? type->element : type),
                .size = type->size,
                .integer = type_is_scalar_integer(type) ? type_code(type) : 0};
            describe_lanes(&entry->parameters.at[entry->parameters.count - 1], type);
            entry->has_assert_params = !strcmp(parameter->name, "classert_real");
        }
    }
}

static void add_functions(struct program *program)
{
    EACH (struct function, function, program->functions) {
        struct function_entry *entry = APPEND(program->table->functions);
        entry->name = function->name;
        /* Past 2^32 chains the numbers wrap, and no chain is better than a wrong one. */
        if (function->needs_context && function->paths <= UINT32_MAX)
            EACH (struct caller, caller, function->callers)
                *APPEND(entry->calls) = (struct call_entry){
                    (unsigned)caller->function->number, caller->call->first_path,
                    unit_place(program->unit, caller->call->start)};
    }
}

/* The original of a kernel with an assertion or a PRINT would use the header's printf. That of a
 * program with lasting variables has its own copy of them. Neither can stand in for the twin. */
static void find_needed_twins(const struct program *program)
{
    bool *has_marker = arena_new(program->functions.count);
    EACH (struct function, function, program->reached) {
        EACH (struct guard, guard, function->guards)
            has_marker[function->number] |= guard->method->is_marker;
        EACH (struct node, call, function->calls)
            has_marker[function->number] |= has_marker[call->function->number];
        if (function->entry)
            function->entry->needs_twin = has_marker[function->number] || program->stateful;
    }
}

enum { CALLS_PRINTF = 1, SHOWS_WIDTH = 2, SEES_GROUPS = 4, HAS_REALS = 8, HAS_SUB_GROUPS = 16 };

/* Sums and products round alike in scalar and in vector code. Other functions need not. */
static unsigned traits_of(const struct node *node)
{
    bool has_real = node->type->category == TYPE_FLOAT;
    EACH (struct node, argument, node->operands)
        has_real |= argument->type->category == TYPE_FLOAT;
    bool is_exact = node->builtin ? builtin_has(node, MOVES | TESTS | REPEATABLE) ||
                                        builtin_touches(node, TOUCHES_VECTOR)
                                  : !node_op_is(node, "/ /=");
    bool sees_width =
        builtin_has(node, SUB_GROUP) || (has_real && builtin_has(node, WAITS | FOREIGN));
    return (builtin_is(node, "printf") ? CALLS_PRINTF : 0) | (has_real ? HAS_REALS : 0) |
           (builtin_has(node, ASKS_GROUP | WAITS | SUB_GROUP) ? SEES_GROUPS : 0) |
           (builtin_has(node, SUB_GROUP) ? HAS_SUB_GROUPS : 0) |
           (sees_width || (has_real && !is_exact) ? SHOWS_WIDTH : 0);
}

/* What the runtime has to know of the code that each kernel reaches. */
static void find_traits(const struct program *program)
{
    unsigned *traits = arena_new(program->functions.count * sizeof *traits);
    EACH (struct function, function, program->reached) {
        struct list nodes = node_walk(function->body);
        EACH (struct node, node, nodes)
            traits[function->number] |= node->form == NODE_CALL && node->function
                                            ? traits[node->function->number]
                                            : traits_of(node);
        if (!function->entry)
            continue;
        function->entry->calls_printf = traits[function->number] & CALLS_PRINTF;
        function->entry->shows_width = traits[function->number] & SHOWS_WIDTH;
        function->entry->has_reals = traits[function->number] & HAS_REALS;
        function->entry->has_sub_groups = traits[function->number] & HAS_SUB_GROUPS;
        function->entry->has_barrier = function->has_barrier;
        function->entry->sees_groups = traits[function->number] & SEES_GROUPS;
        struct list locals = local_variables(function);
        EACH (struct variable, variable, locals)
            function->entry->local_bytes += variable->type->size;
        function->entry->sees_groups |= locals.count > 0;
    }
}

static void check_room(const struct program *program, long long room)
{
    EACH (struct function, kernel, program->kernels) {
        long long bytes = argument_bytes(kernel);
        EACH_IN (check, kernel->entry->checks)
            bytes += check->argument_bytes;
        kernel->entry->lacks_room = kernel->reached && bytes > room;
    }
}

/* Guards can take a kernel of many scalars past 128 registers, where a GPU's unit has room for only
 * one group of 256. A kernel with large arrays may need more than that by itself. Marks
 * make a check's own, lower limit too tight for the former. */
static void limit_registers(const struct program *program)
{
    enum { MANY_BYTES = 64 * 4, LIMIT = 128 };
    bool has_marks = false;
    EACH (const struct check, check, program->active)
        has_marks |= check->marks_values;
    EACH (struct function, kernel, program->kernels) {
        if (!kernel->reached || (kernel->entry->registers && !has_marks))
            continue;
        const struct list reach = calls_reach(program, kernel);
        if (variable_bytes(program, &reach, false) > MANY_BYTES &&
            variable_bytes(program, &reach, true) <= MANY_BYTES)
            kernel->entry->registers = LIMIT;
    }
}

static struct access_counts count_accesses(const struct program *program)
{
    struct access_counts counts = {.unknown = program->unseen_accesses};
    EACH (struct function, function, program->reached)
        EACH (struct guard, guard, function->guards) {
            if (guard->method->layer != LAYER_BOUNDS)
                continue;
            bool unknown = guard->maybe_unknown && (program->loses_pointers || program->open_world);
            ++*(guard->proved ? &counts.proved : unknown ? &counts.unknown : &counts.checked);
            counts.at_launch += !guard->proved && !unknown && guard->proof >= 0;
        }
    return counts;
}

void table_finish(struct program *program, long long argument_room)
{
    add_functions(program);
    find_needed_twins(program);
    find_traits(program);
    check_room(program, argument_room);
    sizes_estimate(program);
    limit_registers(program);
    program->table->accesses = count_accesses(program);
    program->table->proofs = (unsigned)program->proofs;
    program->table->stateful = program->stateful;
}
