#include "instrument/analysis/prover/atomics.h"

#include <fnmatch.h>

bool node_is_atomic(const struct node *node)
{
    return node->form == NODE_CALL && !node->function &&
           !fnmatch("atom?(ic)_!(work_item_fence)", node->callee, FNM_EXTMATCH);
}

static bool is_total(const struct node *atomic)
{
    return node_is_statement(atomic) && atomic->type->category == TYPE_INTEGER &&
           !fnmatch("*_@(add|sub|inc|dec|min|max|and|or|xor)?(_explicit)", atomic->callee,
                    FNM_EXTMATCH);
}

static bool order_matters_in(const struct node *node)
{
    EACH (struct node, inner, node->operands)
        if (order_matters_in(inner))
            return true;
    return node_is_atomic(node) && !is_total(node);
}

bool atomics_order_matters(const struct list *functions)
{
    EACH (struct function, function, *functions)
        if (order_matters_in(function->body))
            return true;
    return false;
}
