#include "instrument/checks/nan/pure.h"

#include "instrument/analysis/calls.h"
#include "instrument/analysis/lvalue.h"
#include "instrument/analysis/origin.h"
#include "instrument/analysis/repeats.h"
#include "instrument/analysis/statements.h"
#include "instrument/checks/nan/holders.h"
#include "instrument/model/guard.h"
#include "instrument/model/scan.h"

#include <string.h>

/* By the functions' numbers. */
static bool *is_pure_function;

static bool leads_to_private(const struct type *pointer)
{
    return pointer->element->space == SPACE_PRIVATE || pointer->element->space == SPACE_NONE;
}

static bool is_private(struct node *lvalue)
{
    const struct path path = path_of(without_parens(lvalue));
    return path.pointer ? leads_to_private(path.pointer->type)
                        : !path.variable || path.variable->function;
}

static bool is_pure_builtin(const struct program *program, const struct node *call)
{
    if (builtin_has(call, WAITS | SUB_GROUP | ATOMIC) || calls_is_elsewhere(program, call->callee))
        return false;
    if (builtin_touches(call, TOUCHES_IMAGE))
        return call->builtin->mode == READS;
    if (builtin_touches(call, TOUCHES_VECTOR) || builtin_touches(call, TOUCHES_LAST))
        return call->builtin->mode == READS || leads_to_private(last_operand(call)->type);
    EACH (struct node, argument, call->operands)
        if (type_is_pointer(argument->type))
            return false;
    return !builtin_has(call, FOREIGN) || builtin_has(call, REPEATABLE);
}

/* A NaN that keeps a loop going has to be reported before the loop ends. */
static bool surely_ends(const struct node *loop)
{
    struct list nodes = node_walk(operand(loop, LOOP_TEST));
    EACH (struct node, node, nodes)
        if (is_real(node->type))
            return false;
    return loop_only_counts(loop);
}

/* Such a pointer may lead to a variable that the statement does not name, and that has no copy. */
static bool is_stray_pointer(const struct node *node)
{
    if (!type_is_pointer(node->type) || !leads_to_private(node->type))
        return false;
    if (node->form == NODE_IMPLICIT)
        return !node->constant && type_is_number(operand(node, 0)->type);
    return node->form == NODE_CAST
               ? !node->constant
               : is_lvalue(node) && node->form != NODE_VARIABLE && node->form != NODE_PARENS;
}

static bool is_pure_node(const struct program *program, const struct node *node)
{
    EACH (struct guard, guard, node->guards)
        if (!guard->proved && guard->method->waits)
            return false;
    if (node->type->is_volatile || is_stray_pointer(node))
        return false;
    if (target_of(node))
        return is_private(target_of(node));
    switch (node->form) {
    case NODE_CALL:
        return node->function ? is_pure_function[node->function->number]
                              : node->constant || is_pure_builtin(program, node);
    case NODE_OTHER:
        return node->constant || takes_bits(program, node) || has_parts(node);
    case NODE_DECLARE:
        return node->variable->function;
    case NODE_LOOP:
        return !node_repeats(node) || surely_ends(node);
    default:
        return node->form != NODE_GOTO && node->form != NODE_LABEL && node->form != NODE_ASM &&
               node->form != NODE_PROTOTYPE;
    }
}

static bool are_pure(const struct program *program, const struct list *nodes)
{
    EACH (struct node, node, *nodes)
        if (!is_pure_node(program, node))
            return false;
    return true;
}

void pure_trace(const struct program *program)
{
    is_pure_function = arena_new(program->functions.count);
    EACH (struct function, function, program->reached) {
        struct list nodes = node_walk(function->body);
        is_pure_function[function->number] = !function->is_kernel && are_pure(program, &nodes);
    }
}

/* A pointer into private memory would lead from a copy to a variable that is no copy. */
static bool can_be_copied(const struct variable *variable)
{
    const struct type *type = variable->type, *item = type_item(type);
    if (type_is_pointer(type))
        return has_companion(variable) && !leads_to_private(type) &&
               type->element->space != SPACE_GENERIC;
    return (type_is_number(item) || type_is_record(item)) && type->size > 0 &&
           !type_pointers_end(type) && !variable->holds_address;
}

static bool is_handle(const struct variable *variable)
{
    return variable->type->category == TYPE_IMAGE || variable->type->category == TYPE_SAMPLER;
}

/* A second definition would give the rerun's variables another type than the sprint's. */
static bool defines_type(const struct program *program, const struct node *statement)
{
    const char *text = program->unit->text + statement->start;
    if (statement->form != NODE_BLOCK || !word_length(text))
        return false;
    return !statement->operands.count ||
           memchr(text, '{', operand(statement, 0)->start - statement->start);
}

bool is_pure(const struct program *program, const struct node *statement)
{
    struct list nodes = node_walk(statement), inner = {0};
    EACH (struct node, node, nodes) {
        const struct variable *variable = node->variable;
        if (!variable || !variable->function || is_handle(variable) || can_be_copied(variable))
            continue;
        if (node->form == NODE_DECLARE && node->parent != statement)
            list_add(&inner, variable);
        else if (!list_has(&inner, variable))
            return false;
    }
    return !jumps_beyond(statement, statement) && !defines_type(program, statement) &&
           are_pure(program, &nodes);
}

/* The larger lvalue that the node is the base of, or NULL. */
static const struct node *selection_from(const struct node *node)
{
    const struct node *user = consumer(node);
    if (node->type->category == TYPE_ARRAY && user->form == NODE_IMPLICIT)
        return consumer(user)->form == NODE_SUBSCRIPT ? consumer(user) : NULL;
    return is_lvalue(user) && !type_is_pointer(node->type) &&
                   without_parens(operand(user, 0)) == node
               ? user
               : NULL;
}

bool may_change(const struct node *mention)
{
    if (is_handle(mention->variable) || type_item(mention->variable->type)->is_const)
        return false;
    const struct node *part = mention;
    while (selection_from(part))
        part = selection_from(part);
    return consumer(part)->form != NODE_IMPLICIT || part->type->category == TYPE_ARRAY;
}
