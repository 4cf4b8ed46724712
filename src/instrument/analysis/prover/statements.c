#include "instrument/analysis/prover/follow.h"

static void stop(struct prover *prover)
{
    if (!prover->ignores_variables)
        prover->state.live = term_of(TERM_EMPTY, 0, 0, 0);
}

static void follow_if(struct prover *prover, const struct node *node)
{
    struct state otherwise = follow_test(prover, operand(node, 0));
    follow(prover, operand(node, 1));
    struct state after_first = state_fork(&prover->state);
    prover->state = otherwise;
    if (node->operands.count > 2)
        follow(prover, operand(node, 2));
    state_join(prover, after_first);
}

/* Each case, and what follows the switch, starts with nothing known of what any case sets. */
static void follow_switch(struct prover *prover, const struct node *node)
{
    const struct node *body = operand(node, 1);
    follow(prover, operand(node, 0));
    struct list setters = find_setters(prover, body);
    forget(prover, &setters);
    struct state entry = state_fork(&prover->state);
    if (body->form != NODE_BLOCK) {
        follow(prover, operand(node, 1));
    } else {
        EACH (struct node, statement, body->operands) {
            if (statement->form == NODE_CASE)
                prover->state = entry;
            follow(prover, statement);
        }
    }
    prover->state = entry;
}

static void follow_return(struct prover *prover, const struct node *node)
{
    if (node->operands.count) {
        struct value value = follow(prover, operand(node, 0));
        /* If this is the function's only return, the value keeps its formula, so that the caller's
         * later conditions can narrow it. */
        if (prover->has_result || node->parent != prover->function->body)
            value = value_exported(&prover->state, value);
        prover->result = prover->has_result ? value_either(prover->result, value) : value;
        prover->has_result = true;
    }
    stop(prover);
}

static struct value unset_value(void)
{
    return (struct value){.term = term_of(TERM_WILD, 0, 0, 0), .given = term_any(NULL)};
}

void follow_statement(struct prover *prover, struct node *node)
{
    switch (node->form) {
    case NODE_DECLARE:
        variable_set(prover, node->variable, unset_value());
        if (node->operands.count)
            variable_set(prover, node->variable, follow(prover, operand(node, 0)));
        break;
    case NODE_IF:
        follow_if(prover, node);
        break;
    case NODE_LOOP:
        follow_loop(prover, node);
        break;
    case NODE_SWITCH:
        follow_switch(prover, node);
        break;
    case NODE_RETURN:
        follow_return(prover, node);
        break;
    case NODE_BREAK:
    case NODE_CONTINUE:
        stop(prover);
        break;
    default:
        EACH (struct node, inner, node->operands)
            follow(prover, inner);
    }
}

struct value follow_function(const struct prover *caller, struct function *function,
                             const struct value *arguments)
{
    struct prover prover = *caller;
    prover.function = function;
    prover.ignores_variables = caller->skips_calls || function->has_labels;
    prover.has_result = false;
    prover.state.shared = false;
    prover.state.values = arena_new(function->variables.count * sizeof *prover.state.values);
    *prover.effort += function->variables.count / 4;
    EACH (struct variable, parameter, function->parameters)
        variable_set(&prover, parameter, arguments[parameter->parameter]);
    follow(&prover, function->body);
    const struct type *type = function->result.type;
    if (!type_is_scalar_integer(type) && !type_is_pointer(type))
        return value_unknown(type);
    if (!prover.has_result)
        return unset_value();
    /* A function that ends with no return still gives its caller something. */
    return state_is_dead(&prover.state)
               ? prover.result
               : value_either(prover.result, value_exported(&prover.state, unset_value()));
}
