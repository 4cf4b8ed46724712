#include "instrument/analysis/lanes.h"

static bool is_chosen_by_lane(const struct node *node)
{
    const struct node *parent = node->parent;
    if (parent->form == NODE_CONDITIONAL)
        return node != operand(parent, 0) && type_is_vector(operand(parent, 0)->type);
    if (parent->form == NODE_LOGICAL)
        return node != operand(parent, 0) && type_is_vector(parent->type);
    return builtin_has(parent, SELECTS) && type_is_vector(parent->type) &&
           node != last_operand(parent);
}

bool lanes_may_discard(const struct function *function, const struct node *node)
{
    for (; node->parent; node = node->parent)
        if (is_chosen_by_lane(node))
            return true;
    return function->called_for_all_lanes;
}

void lanes_trace(const struct program *program)
{
    for (size_t i = program->reached.count; i--;) {
        const struct function *function = program->reached.items[i];
        EACH (struct node, call, function->calls)
            call->function->called_for_all_lanes |= lanes_may_discard(function, call);
    }
}
