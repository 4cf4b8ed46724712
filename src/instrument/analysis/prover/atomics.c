#include "instrument/analysis/prover/atomics.h"

static bool is_total(const struct node *atomic)
{
    return node_is_statement(atomic) && atomic->type->category == TYPE_INTEGER &&
           builtin_has(atomic, TOTALS);
}

static bool order_matters_in(const struct node *node)
{
    EACH (struct node, inner, node->operands)
        if (order_matters_in(inner))
            return true;
    return builtin_has(node, ATOMIC) && !is_total(node);
}

bool atomics_order_matters(const struct list *functions)
{
    EACH (struct function, function, *functions)
        if (order_matters_in(function->body))
            return true;
    return false;
}
