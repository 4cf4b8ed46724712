#include "instrument/checks/race/own_index.h"

enum { DEEPEST = 4 };

static bool is_made_of(const struct function *kernel, const struct node *node, const char *query,
                       int depth);

/* Whether a variable has a first value, and all that it is ever given keeps it so. */
static bool stays_made_of(const struct function *kernel, const struct variable *variable,
                          const char *query, int depth)
{
    if (!variable_is_followed(variable) || variable->function != kernel ||
        variable->parameter >= 0 || kernel->has_labels || depth > DEEPEST)
        return false;
    struct list nodes = node_walk(kernel->body);
    EACH (struct node, node, nodes) {
        if (node_sets(node) != variable)
            continue;
        bool adds = node->form == NODE_UPDATE && node_op_is(node, "+=");
        if (!node->operands.count ||
            (!adds && node->form != NODE_DECLARE && node->form != NODE_ASSIGN) ||
            !is_made_of(kernel, last_operand(node), adds ? "get_global_size" : query, depth + 1))
            return false;
    }
    return true;
}

/* Whether the value is that built-in's for the first axis, plus a multiple of get_global_size(0),
 * in a type of at least 32 bits. */
static bool is_made_of(const struct function *kernel, const struct node *node, const char *query,
                       int depth)
{
    if (!type_is_scalar_integer(node->type) || node->type->bits < 32)
        return false;
    if (node->form == NODE_CALL)
        return builtin_is(node, query) && node_is_null(operand(node, 0));
    if (node->form == NODE_VARIABLE)
        return node->variable && stays_made_of(kernel, node->variable, query, depth);
    return (node->form == NODE_PARENS || node->form == NODE_IMPLICIT || node->form == NODE_CAST) &&
           is_made_of(kernel, operand(node, 0), query, depth);
}

bool is_own_index(const struct function *kernel, const struct node *node)
{
    return is_made_of(kernel, node, "get_global_id", 0);
}
