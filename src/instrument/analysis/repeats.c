#include "instrument/analysis/repeats.h"

#include "instrument/analysis/calls.h"

bool node_repeats(const struct node *node)
{
    return (node->form == NODE_LOOP && !node_is_null(operand(node, LOOP_TEST))) ||
           (node->form == NODE_GOTO && node->label_at < node->start);
}

bool loop_has_barrier(const struct function *function, const struct node *loop)
{
    if (loop->form == NODE_GOTO || !function->has_barrier)
        return function->has_barrier;
    struct list nodes = node_walk(loop);
    EACH (struct node, node, nodes)
        if (calls_synchronise(node))
            return true;
    return false;
}
