#include "instrument/analysis/data_free.h"

#include "instrument/analysis/calls.h"
#include "instrument/analysis/dependence.h"
#include "instrument/analysis/flows.h"
#include "instrument/analysis/statements.h"

/* The other source is data. */
static struct dependence found;
static bool *decided_by_data; /* by node */
static sources *relied_on;    /* by function */

static bool is_fixed(const struct type *type, const struct variable *variable)
{
    return variable && type->space == SPACE_CONSTANT;
}

/* Where two objects lie, and whether they are one, may differ between launches that are alike. */
static bool sees_addresses(const struct node *node)
{
    if (!node->operands.count || !type_is_pointer(operand(node, 0)->type) ||
        type_is_pointer(node->type))
        return false;
    if (node->form == NODE_CAST)
        return true;
    if (node->form != NODE_BINARY || node_is_null(operand(node, 0)) ||
        node_is_null(operand(node, 1)))
        return false;
    struct pointees left = pointees_of(operand(node, 0)), right = pointees_of(operand(node, 1));
    return left.any_unknown || right.any_unknown || left.known.count != 1 ||
           right.known.count != 1 || left.known.items[0] != right.known.items[0];
}

static sources of_operation(const struct node *node, sources operands)
{
    if (!node->builtin)
        return sees_addresses(node) || node->form == NODE_OTHER ? OTHER_SOURCE : operands;
    EACH (struct node, argument, node->operands)
        if (!type_is_number(argument->type))
            return OTHER_SOURCE;
    bool asks_range = builtin_has(node, FOREIGN) && builtin_has(node, REPEATABLE) &&
                      !builtin_has(node, SUB_GROUP);
    return asks_range || (node->operands.count && !builtin_has(node, FOREIGN | WAITS | VARIES))
               ? operands
               : OTHER_SOURCE;
}

/* Marks what data decides on, given whether it decides on `node`. Returns the kinds of jump out of
 * the node that it decides on. */
static unsigned mark(const struct function *function, const struct node *node, bool is_decided)
{
    const struct node *test = test_of(node);
    const bool is_loop = node->form == NODE_LOOP, was_decided = is_decided;
    const bool tests_data = test && has_other_source(&found, function, test);
    unsigned jumps = is_decided ? jump_kind(node) : 0;
    decided_by_data[node->number] |= is_decided;
    relied_on[function->number] |=
        test && !tests_data && !is_decided ? found.values[test->number] : 0;
    EACH (struct node, inner, node->operands) {
        jumps |= mark(function, inner, is_decided);
        is_decided |= !is_loop && (jumps || (inner == test && tests_data));
    }
    /* A jump also decides on what came before it in the loop. */
    if (is_loop && !was_decided && (jumps || tests_data))
        for (size_t part = LOOP_TEST; part < LOOP_PARTS; part++)
            jumps |= mark(function, operand(node, part), true);
    return jumps & ~(is_loop                     ? JUMP_BREAK | JUMP_CONTINUE
                     : node->form == NODE_SWITCH ? JUMP_BREAK
                                                 : 0U);
}

void data_free_trace(const struct program *program)
{
    /* A variable with no value holds whatever was there before. */
    found = dependence_trace(program, &(struct source_rules){is_fixed, of_operation, OTHER_SOURCE});
    decided_by_data = arena_new(program->node_count);
    relied_on = arena_new(program->functions.count * sizeof *relied_on);
    for (size_t at = program->reached.count; at--;) {
        const struct function *function = program->reached.items[at];
        bool is_decided = function->has_labels;
        EACH (struct caller, caller, function->callers)
            is_decided |= decided_by_data[caller->call->number];
        mark(function, function->body, is_decided);
    }
}

bool runs_data_free(const struct node *node)
{
    return !decided_by_data[node->number];
}

bool is_data_free(const struct function *function, const struct node *node)
{
    if (!node || !runs_data_free(node) || has_other_source(&found, function, node))
        return !node;
    relied_on[function->number] |= found.values[node->number];
    return true;
}

bool has_data_free_parts(const struct function *function, const struct node *node)
{
    struct list parts = node_walk(node);
    EACH (struct node, part, parts)
        if (part != node && has_other_source(&found, function, part))
            return false;
    EACH (struct node, part, parts)
        relied_on[function->number] |=
            part != node && runs_data_free(node) ? found.values[part->number] : 0;
    return runs_data_free(node);
}

bool guard_is_data_free(const struct guard *guard)
{
    return is_data_free(guard->function, guard->node);
}

void data_free_describe(const struct program *program)
{
    EACH (struct function, function, program->reached) {
        EACH (struct node, call, function->calls)
            for (size_t i = 0; i < call->operands.count && i < MOST_PARAMETERS; i++)
                if (relied_on[call->function->number] >> i & 1)
                    relied_on[function->number] |= found.values[operand(call, i)->number];
        for (size_t i = 0; function->entry && i < function->parameters.count && i < MOST_PARAMETERS;
             i++)
            function->entry->parameters.at[i].steers = relied_on[function->number] >> i & 1;
    }
}
