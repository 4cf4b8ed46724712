#include "instrument/analysis/repeats.h"

#include "instrument/analysis/calls.h"
#include "instrument/analysis/statements.h"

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

static bool is_set_in(const struct node *root, const struct variable *variable)
{
    struct list nodes = node_walk(root);
    EACH (struct node, node, nodes)
        if (node_sets(node) == variable)
            return true;
    return false;
}

/* Whether an expression reads only numbers that the loop's body leaves alone. */
static bool ignores_body(const struct node *expression, const struct node *body)
{
    struct list nodes = node_walk(expression);
    EACH (struct node, node, nodes) {
        const struct variable *variable = node->variable;
        if (node->form == NODE_OTHER ||
            (node->form == NODE_CALL && !builtin_has(node, REPEATABLE)) ||
            (variable && (!variable_is_followed(variable) || variable->type->is_volatile ||
                          !type_is_number(variable->type) || type_is_vector(variable->type) ||
                          is_set_in(body, variable))))
            return false;
    }
    return true;
}

bool loop_only_counts(const struct node *loop)
{
    const struct node *body = operand(loop, LOOP_BODY);
    return !jumps_beyond(body, body) && ignores_body(operand(loop, LOOP_TEST), body) &&
           ignores_body(operand(loop, LOOP_STEP), body);
}
