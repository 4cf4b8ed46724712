#include "instrument/insert/effects.h"

#include "instrument/analysis/calls.h"
#include "instrument/analysis/lvalue.h"
#include "instrument/frontend/body.h"

#include <fnmatch.h>

static bool builtin_has_effect(const struct node *call)
{
    const unsigned orders =
        WAITS | COLLECTIVE | BARRIER | SUB_GROUP_COLLECTIVE | FENCE | AWAITS_COPIES;
    return call->builtin->mode & WRITES || builtin_has(call, orders) ||
           !fnmatch("@(printf|*pipe*|enqueue_*|*_event|__nvvm_*|__builtin_amdgcn_*)", call->callee,
                    FNM_EXTMATCH);
}

static bool changes_own_variable(struct node *target)
{
    const struct path path = path_of(target);
    return !path.pointer && path.variable && path.variable->function;
}

/* The first node with an effect, or NULL. `seen` goes by the functions' numbers. */
static const struct node *find(struct program *program, const struct node *root, bool is_called,
                               bool *seen)
{
    struct list nodes = node_walk(root);
    EACH (struct node, node, nodes) {
        struct function *callee = node->form == NODE_CALL ? node->function : NULL;
        struct node *target = target_of(node);
        if (node->form == NODE_ASM ||
            (!is_called && node->form >= NODE_GOTO && node->form <= NODE_RETURN) ||
            (target && !(is_called && changes_own_variable(target))) ||
            (node->form == NODE_CALL && node->builtin &&
             (builtin_has_effect(node) || calls_is_elsewhere(program, node->callee))))
            return node;
        if (!callee || seen[callee->number])
            continue;
        seen[callee->number] = true;
        if (!callee->body)
            body_build(program, callee);
        const struct node *found = find(program, callee->body, true, seen);
        if (found)
            return found;
    }
    return NULL;
}

const char *effect_of(struct program *program, const struct node *expression)
{
    const struct node *found =
        find(program, expression, false, arena_new(program->functions.count));
    if (!found)
        return NULL;
    const bool is_own = found->start >= expression->start && found->end <= expression->end;
    return is_own ? arena_format("it has a side effect: %s", node_text(program, found))
                  : arena_format("it calls a function that may have a side effect: %s",
                                 node_text(program, found));
}
