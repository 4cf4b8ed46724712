#include "instrument/analysis/world.h"

#include "instrument/analysis/flows.h"
#include "instrument/analysis/lvalue.h"

static bool may_hold_host_data(const struct type *type)
{
    return type->space == SPACE_GLOBAL || type->space == SPACE_CONSTANT ||
           type->space == SPACE_GENERIC;
}

static bool is_pointer_cast(const struct node *node)
{
    return (node->form == NODE_CAST || node->form == NODE_IMPLICIT) &&
           type_is_pointer(node->type) && type_is_pointer(operand(node, 0)->type);
}

/* A read of a pointer, or of a struct with one in it, from memory that the host or an earlier
 * launch may have filled; or a cast by which any other bytes can become a pointer. */
static bool reads_foreign_pointer(const struct node *node)
{
    if (is_pointer_cast(node)) {
        const struct type *from = operand(node, 0)->type->element, *to = node->type->element;
        return !node_is_null(node) && !type_pointers_end(from) != !type_pointers_end(to);
    }
    if (!is_lvalue(node) || !type_pointers_end(node->type) ||
        (node_is_target(node) && consumer(node)->form == NODE_ASSIGN))
        return false;
    return may_hold_host_data(node->type) ||
           (node->form == NODE_MEMBER && operand(node, 0)->type->category == TYPE_UNION);
}

/* Whether an integer may have been made from a pointer in this launch. */
static bool holds_address(const struct node *node)
{
    if (node->form == NODE_CAST && type_is_pointer(operand(node, 0)->type))
        return !type_is_pointer(node->type);
    if (type_is_pointer(node->type) || node_op_is(node, "% < <= > >= == != ! && ||") ||
        (is_lvalue(node) && may_hold_host_data(node->type)))
        return false;
    if (node->variable)
        return node->variable->holds_address;
    if (node->function)
        return node->function->result.holds_address;
    EACH (struct node, inner, node->operands)
        if (holds_address(inner))
            return true;
    return false;
}

/* `casts` make pointers from integers. True if each of those integers came from a pointer. */
static bool all_hold_addresses(const struct program *program, const struct list *casts)
{
    struct list flows = {0};
    EACH (struct function, function, program->reached) {
        struct list nodes = casts->count ? node_walk(function->body) : (struct list){0};
        EACH (struct node, node, nodes)
            flows_at(function, node, &flows);
    }
    for (bool changed = true; changed;) {
        changed = false;
        EACH (struct flow, flow, flows)
            if (!flow->to->holds_address && holds_address(flow->from))
                changed = flow->to->holds_address = true;
    }
    EACH (struct node, cast, *casts)
        if (!holds_address(operand(cast, 0)))
            return false;
    return true;
}

bool world_is_open(const struct program *program)
{
    struct list casts = {0};
    EACH (struct function, function, program->reached) {
        EACH (struct variable, parameter, function->parameters)
            if (function->is_kernel && !type_is_pointer(parameter->type) &&
                type_pointers_end(parameter->type))
                return true;
        struct list nodes = node_walk(function->body);
        EACH (struct node, node, nodes) {
            if (reads_foreign_pointer(node))
                return true;
            if (node->form == NODE_CAST && type_is_pointer(node->type) && !node_is_null(node) &&
                operand(node, 0)->type->category == TYPE_INTEGER)
                list_add(&casts, node);
        }
    }
    return program->stateful || !all_hold_addresses(program, &casts);
}
