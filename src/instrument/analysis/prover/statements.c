#include "instrument/analysis/prover/follow.h"
#include "instrument/analysis/prover/parts.h"

static void stop(struct prover *prover, unsigned *count)
{
    *count += !state_is_dead(&prover->state);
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

/* Narrows the state to that in which a case's own value is chosen, and returns the other. The value
 * is the first of the label's pieces. A range of values has two, and `default` none. */
static struct state follow_label(struct prover *prover, const struct node *label, uint32_t selector)
{
    uint32_t value = label->pieces.count == 2 ? follow(prover, label->pieces.items[0]).term
                                              : term_of(TERM_WILD, 0, 0, 0);
    return follow_equality(prover, selector, value);
}

/* For the exact pass: the state in which the switch goes to this label. */
static struct state state_at_label(const struct prover *entry, const struct node *body,
                                   const struct node *label, uint32_t selector)
{
    struct prover prover = *entry;
    if (label->pieces.count > 1) {
        follow_label(&prover, label, selector);
        return prover.state;
    }
    EACH (struct node, statement, body->operands)
        for (const struct node *other = statement; other->form == NODE_CASE;
             other = operand(other, 0))
            if (other != label)
                prover.state = follow_label(&prover, other, selector);
    return prover.state;
}

/* Each case, and what follows the switch, starts with nothing known of what any case sets. */
static void follow_switch(struct prover *prover, const struct node *node)
{
    const struct node *body = operand(node, 1);
    const uint32_t selector = follow(prover, operand(node, 0)).term;
    struct list setters = find_setters(prover, body);
    forget(prover, &setters);
    state_fork(&prover->state);
    const struct prover entry = *prover;
    const bool tells_cases = prover->is_exact && !prover->ignores_variables;
    if (body->form != NODE_BLOCK) {
        doubt_arrival(prover);
        follow(prover, operand(node, 1));
    } else {
        if (tells_cases)
            stop(prover, &prover->jumps.breaks);
        EACH (struct node, statement, body->operands) {
            if (statement->form == NODE_CASE && !tells_cases)
                prover->state = entry.state;
            for (const struct node *label = statement; tells_cases && label->form == NODE_CASE;
                 label = operand(label, 0))
                state_join(prover, state_at_label(&entry, body, label, selector));
            follow(prover, statement);
        }
    }
    prover->jumps.breaks = entry.jumps.breaks;
    prover->state = entry.state;
    doubt_arrival(prover);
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
    stop(prover, &prover->jumps.returns);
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
        if (node->operands.count && prover->is_exact)
            parts_declare(prover, node);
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
        stop(prover, &prover->jumps.breaks);
        break;
    case NODE_CONTINUE:
        stop(prover, &prover->jumps.continues);
        break;
    default:
        EACH (struct node, inner, node->operands)
            follow(prover, inner);
    }
}

struct value follow_function(const struct prover *caller, struct function *function,
                             const struct value *arguments, const struct node *call)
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
    if (prover.is_exact)
        parts_enter(&prover, call);
    if (prover.ignores_variables)
        doubt_arrival(&prover);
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
