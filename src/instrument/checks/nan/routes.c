#include "instrument/checks/nan/routes.h"

#include "instrument/analysis/flows.h"
#include "instrument/checks/nan/uses.h"
#include "instrument/writer/writer.h"

#include <string.h>

struct router {
    const struct program *program;
    struct list steps;

    struct function *function;
    struct list lenders; /* operands take their marks in turn, as from a stack */
    size_t waiting;      /* how many of those are taken */
};

static const struct goal nowhere;

static void route(struct router *router, struct node *node, struct goal goal);
static void route_operands(struct router *router, struct node *node);

static struct use *new_use(const struct node *node, const char *message)
{
    struct use *use = message ? arena_new(sizeof *use) : NULL;
    if (use)
        *use = (struct use){.node = node, .message = message};
    return use;
}

/* For a store by `node`. The holder is NULL outside private memory. */
static struct goal goal_in(struct holder *holder, bool replaces, const struct node *node)
{
    if (holder && !holder->escapes)
        return (struct goal){.holder = holder, .replaces = replaces};
    return (struct goal){.use = new_use(node, "it is stored here")};
}

static struct goal goal_of_target(const struct node *node)
{
    const struct variable *variable = node_sets(node);
    return goal_in(holder_behind(target_of(node)), variable && !variable->escapes, node);
}

static struct step *add_step(struct router *router, struct node *node, struct goal goal)
{
    struct step *step = arena_new(sizeof *step);
    *step = (struct step){.function = router->function, .node = node, .goal = goal};
    list_add(&router->steps, step);
    return step;
}

static void add_move(struct router *router, struct node *node, struct holder *source,
                     struct goal goal)
{
    if (goal.holder || goal.use)
        *add_step(router, node, goal)->sources = source;
}

/* The lvalue that a value is read from, or NULL. */
static struct node *lvalue_read(const struct node *node)
{
    struct node *inner = without_parens(node);
    if (inner->form == NODE_IMPLICIT && inner->type->size == operand(inner, 0)->type->size)
        inner = without_parens(operand(inner, 0));
    return is_lvalue(inner) && is_real(inner->type) ? inner : NULL;
}

static bool narrows(const struct node *node)
{
    return (node->form == NODE_CAST || node->form == NODE_IMPLICIT) &&
           is_real(operand(node, 0)->type) && operand(node, 0)->type->bits > node->type->bits;
}

/* Whether a result is finite in just those lanes in which its only operand is. */
static bool keeps_value(const struct node *node)
{
    if (node->operands.count != 1 || !is_real(operand(node, 0)->type))
        return false;
    if (node->builtin)
        return builtin_has(node, MOVES) && !builtin_has(node, WAITS | FOREIGN) &&
               !builtin_is(node, "sign");
    return node->form == NODE_PARENS || node->form == NODE_UNARY ||
           ((node->form == NODE_CAST || node->form == NODE_IMPLICIT) && !narrows(node));
}

/* Returns where an operand is while it waits for its operation. */
static struct holder *route_operand(struct router *router, struct node *node)
{
    struct node *lvalue = lvalue_read(node);
    if (!lvalue && keeps_value(node))
        return route_operand(router, operand(node, 0));
    if (lvalue && is_real(lvalue->type) && lvalue->operands.count &&
        is_real(operand(lvalue, 0)->type)) {
        for (size_t i = 1; i < lvalue->operands.count; i++)
            route(router, operand(lvalue, i), nowhere);
        return route_operand(router, operand(lvalue, 0));
    }
    if (lvalue) {
        route_operands(router, lvalue);
        return holder_behind(lvalue);
    }
    struct holder *holder = arena_new(sizeof *holder);
    /* The parts of a list replace nothing, so it needs a mark that no other operand has had. */
    if (node->form != NODE_LIST) {
        if (router->waiting == router->lenders.count)
            list_add(&router->lenders, arena_new(sizeof *holder));
        holder->lender = router->lenders.items[router->waiting++];
    }
    route(router, node, (struct goal){.holder = holder, .replaces = true});
    return holder;
}

static struct list operands_with_factors(const struct node *node)
{
    struct list operands = {0};
    EACH (struct node, inner, node->operands)
        if (node_op_is(node, "+ - += -="))
            add_terms_of_sum(inner, &operands);
        else
            list_add(&operands, inner);
    return operands;
}

static struct step *add_operation(struct router *router, struct node *node, struct goal goal)
{
    struct step *step = add_step(router, node, goal);
    size_t waiting = router->waiting, sources = 0;
    step->form =
        node->form == NODE_CONDITIONAL || builtin_has(node, MOVES) ? STEP_CHOOSES : STEP_COMPUTES;
    step->operands = operands_with_factors(node);
    step->absorbs = new_use(node, use_as_last_operand(node));
    EACH (struct node, inner, step->operands)
        if (!is_real(inner->type) || node_is_discarded(inner))
            route(router, inner, nowhere);
        else if (sources < MOST_SOURCES)
            step->sources[sources++] = route_operand(router, inner);
        else
            route(router, inner, (struct goal){.use = new_use(node, "it is passed on here")});
    router->waiting = waiting;
    return step;
}

static bool is_operation(const struct node *node)
{
    if (node->form == NODE_CONDITIONAL)
        return type_is_vector(operand(node, 0)->type);
    if (!node->builtin)
        return node->form == NODE_BINARY || narrows(node);
    if (builtin_has(node, MOVES) && builtin_has(node, WAITS | FOREIGN | ATOMIC))
        return false;
    EACH (struct node, argument, node->operands)
        if (is_real(argument->type))
            return true;
    return false;
}

/* A function such as sincos has a second result, which is finite if its first is. */
static void route_with_second_result(struct router *router, struct node *call, struct goal goal)
{
    struct goal second = goal_in(holder_behind(last_operand(call)), false, call);
    add_operation(router, call, second);
    add_move(router, call, second.holder, goal);
}

static bool is_literal(const struct program *program, const struct node *node)
{
    node = bare_value(node);
    return node->form == NODE_CONSTANT && strchr("0123456789.", program->unit->text[node->start]);
}

/* The operands from `first` on may each be the node's value, or a part of it. */
static void route_parts(struct router *router, struct node *node, size_t first, struct goal goal)
{
    EACH (struct node, inner, node->operands)
        route(router, inner,
              inner_at >= first
                  ? goal
                  : (struct goal){.use = new_use(node, use_of(router->program, inner))});
}

static void route_real(struct router *router, struct node *node, struct goal goal)
{
    size_t waiting = router->waiting;
    if (node->constant) {
        if (!is_literal(router->program, node))
            add_move(router, node, NULL, goal);
    } else if (is_lvalue(without_parens(node)) && node->parent->form == NODE_OTHER &&
               !takes_bits(router->program, node->parent)) {
        /* It may have to stay an lvalue, and so its holder has escaped. */
        route_operand(router, node);
    } else if (lvalue_read(node)) {
        add_move(router, node, route_operand(router, node), goal);
    } else if (keeps_value(node)) {
        route(router, operand(node, 0), goal);
    } else if (builtin_touches(node, TOUCHES_LAST) &&
               has_reals(last_operand(node)->type->element)) {
        route_with_second_result(router, node, goal);
    } else if (is_operation(node)) {
        add_operation(router, node, goal);
    } else if (node->form == NODE_CONDITIONAL || node->form == NODE_COMMA) {
        route_parts(router, node, 1, goal);
    } else if (node->form == NODE_BLOCK && last_operand(node)->operands.count) {
        route_parts(router, last_operand(node), last_operand(node)->operands.count - 1, goal);
    } else if (node->form == NODE_LIST || node->form == NODE_OTHER) {
        goal.replaces &= node->operands.count == 1;
        route_parts(router, node, 0, goal);
    } else {
        route_operands(router, node);
        const struct node *memory =
            builtin_touches(node, TOUCHES_VECTOR) ? last_operand(node) : node;
        if (node->form != NODE_CAST && node->form != NODE_IMPLICIT)
            add_move(router, node, holder_behind(memory), goal);
    }
    router->waiting = waiting;
}

static void route(struct router *router, struct node *node, struct goal goal)
{
    if (is_real(node->type) && (node->form <= NODE_BLOCK))
        route_real(router, node, goal);
    else if (!node->constant)
        route_operands(router, node);
}

/* A parameter gets its mark once the function has been entered, since a later argument may call
 * that function too. Any other gets it as the argument is evaluated, and so keeps what it had. */
static bool is_marked_on_entry(const struct variable *variable)
{
    return variable->parameter >= 0 && variable->parameter < MOST_PASSED && variable->name &&
           is_real(variable->type) && !variable->escapes && !holder_of_variable(variable)->escapes;
}

static struct step *add_passing(struct router *router, struct node *node,
                                const struct variable *parameter)
{
    struct step *step = add_step(router, node, goal_in(holder_of_variable(parameter), true, node));
    step->form = node->form == NODE_CALL ? STEP_PASSES : STEP_ENTERS;
    step->parameter = parameter;
    return step;
}

static void route_flows(struct router *router, struct node *node)
{
    struct list flows = {0};
    size_t waiting = router->waiting;
    flows_at(router->function, node, &flows);
    EACH (struct flow, flow, flows)
        if (node->form == NODE_CALL && is_marked_on_entry(flow->to))
            *add_passing(router, node, flow->to)->sources = route_operand(router, flow->from);
        else
            route(router, flow->from,
                  goal_in(holder_of_variable(flow->to),
                          node->form != NODE_CALL && !flow->to->escapes, node));
    router->waiting = waiting;
}

static void route_assignment(struct router *router, struct node *node)
{
    struct node *target = target_of(node), *value = operand(node, 1);
    route_operands(router, target);
    route(router, value, goal_of_target(node));
    if (type_is_record(node->type) && has_reals(node->type) && !holder_behind(target) &&
        node->type->size <= MOST_BYTES_TESTED)
        add_move(router, value, holder_behind(value), goal_of_target(node));
}

static void route_vector_store(struct router *router, struct node *call)
{
    struct goal goal = goal_in(holder_behind(last_operand(call)), false, call);
    if (strstr(call->callee, "_half"))
        add_operation(router, call, goal)->form = STEP_HALVES;
    else
        EACH (struct node, argument, call->operands)
            route(router, argument, goal);
}

/* For a node whose own value, if it has one, is none of its operands'. */
static void route_operands(struct router *router, struct node *node)
{
    if (node->form == NODE_DECLARE || node->form == NODE_RETURN ||
        (node->form == NODE_CALL && node->function)) {
        route_flows(router, node);
    } else if (node->form == NODE_ASSIGN) {
        route_assignment(router, node);
    } else if (node->form == NODE_UPDATE && is_real(node->type)) {
        add_operation(router, node, goal_of_target(node));
    } else if (builtin_touches(node, TOUCHES_VECTOR) && stored_operand(node) &&
               is_real(stored_operand(node)->type)) {
        route_vector_store(router, node);
    } else if (has_parts(node)) {
        route_parts(router, node, 0, goal_in(holder_behind(node), false, node));
    } else {
        struct list operands = operands_with_factors(node);
        EACH (struct node, inner, operands) {
            const char *message = node->form == NODE_UPDATE && !node_is_discarded(inner)
                                      ? "it is converted to an integer here"
                                      : use_of(router->program, inner);
            route(router, inner, (struct goal){.use = new_use(node, message)});
        }
    }
}

struct list routes_find(const struct program *program)
{
    struct router router = {.program = program};
    holders_trace(program);
    EACH (struct function, function, program->reached) {
        router.function = function;
        router.lenders = (struct list){0};
        EACH (struct variable, parameter, function->parameters)
            if (function->callers.count && is_marked_on_entry(parameter))
                add_passing(&router, function->body, parameter);
        route_operands(&router, function->body);
    }
    return router.steps;
}
