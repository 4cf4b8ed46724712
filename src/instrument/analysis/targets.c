#include "instrument/analysis/targets.h"

#include "instrument/analysis/origin.h"

static struct slots either(struct slots a, struct slots b)
{
    return (struct slots){{a.bits[0] | b.bits[0], a.bits[1] | b.bits[1]}};
}

static struct slots *held_by(const struct targets *targets, const struct function *function,
                             const struct variable *variable)
{
    size_t slot = variable == &function->result ? function->variables.count : variable->slot;
    return &targets->of_variables[function->number][slot];
}

struct slots targets_of_variable(const struct targets *targets, const struct variable *variable)
{
    struct slots slots = {0};
    for (enum memory memory = 0; memory < MEMORIES; memory++)
        for (size_t slot = 0; slot < targets->objects[memory].count; slot++)
            if (targets->objects[memory].items[slot] == variable)
                slots.bits[memory] = slot_bit(slot);
    return slots;
}

static struct slots targets_of(const struct targets *targets, struct origin origin)
{
    switch (origin.kind) {
    case FROM_NULL:
    case FROM_TEMPORARY:
        return (struct slots){0};
    case FROM_VARIABLE:
        /* The address of a pointer parameter is that of a private variable. */
        return origin.variable->function ? (struct slots){0}
                                         : targets_of_variable(targets, origin.variable);
    case FROM_COMPANION:
    case FROM_ASSIGNMENT:
        return *held_by(targets, origin.variable->function, origin.variable);
    case FROM_CALL:
        return *held_by(targets, origin.node->function, origin.variable);
    case FROM_PART:
        return targets_of(targets, origin_around(origin));
    case FROM_CHOICE:
        return either(targets_of_pointer(targets, operand(origin.node, 1)),
                      targets_of_pointer(targets, operand(origin.node, 2)));
    case FROM_COMMA:
        return targets_of_pointer(targets, operand(origin.node, 1));
    default:
        return (struct slots){{UINT64_MAX, UINT64_MAX}};
    }
}

struct slots targets_of_pointer(const struct targets *targets, struct node *pointer)
{
    struct slots slots = targets_of(targets, origin_of(pointer));
    enum space space = type_is_pointer(pointer->type) ? pointer->type->element->space : SPACE_NONE;
    if (space == SPACE_LOCAL || space == SPACE_PRIVATE)
        slots.bits[GLOBAL_MEMORY] = 0;
    if (space == SPACE_GLOBAL || space == SPACE_CONSTANT || space == SPACE_PRIVATE)
        slots.bits[LOCAL_MEMORY] = 0;
    return slots;
}

/* Returns whether `to` gained a target. */
static bool flow(struct targets *targets, const struct function *function,
                 const struct variable *to, struct node *from)
{
    if (!to || !type_is_pointer(to->type) || (to != &function->result && to->function != function))
        return false;
    struct slots *held = held_by(targets, function, to), before = *held;
    *held = either(before, targets_of_pointer(targets, from));
    return held->bits[0] != before.bits[0] || held->bits[1] != before.bits[1];
}

static bool flow_at(struct targets *targets, const struct function *function,
                    const struct node *node)
{
    bool changed = false;
    if (!node->operands.count)
        return false;
    if (node->form == NODE_ASSIGN || node->form == NODE_DECLARE)
        changed = flow(targets, function, node_sets(node), last_operand(node));
    if (node->form == NODE_RETURN)
        changed = flow(targets, function, &function->result, operand(node, 0));
    if (node->form == NODE_CALL && node->function)
        EACH (struct variable, parameter, node->function->parameters)
            changed |= flow(targets, node->function, parameter,
                            operand(node, (size_t)parameter->parameter));
    return changed;
}

static void find_objects(struct targets *targets, const struct function *kernel)
{
    EACH (struct variable, parameter, kernel->parameters)
        if (type_is_pointer(parameter->type)) {
            list_add(&targets->objects[parameter->type->element->space == SPACE_LOCAL], parameter);
            *held_by(targets, kernel, parameter) = targets_of_variable(targets, parameter);
        }
    struct list nodes = node_walk(kernel->body);
    EACH (struct node, node, nodes)
        if (node->form == NODE_DECLARE && !node->variable->function &&
            node->variable->type->space == SPACE_LOCAL)
            list_add(&targets->objects[LOCAL_MEMORY], node->variable);
}

struct targets targets_trace(const struct program *program, struct function *kernel,
                             const struct list *reach)
{
    struct targets targets = {.of_variables =
                                  arena_new(program->functions.count * sizeof(struct slots *))};
    struct list *nodes = arena_new(reach->count * sizeof *nodes);
    for (size_t i = 0; i < reach->count; i++) {
        const struct function *function = reach->items[i];
        targets.of_variables[function->number] =
            arena_new((function->variables.count + 1) * sizeof(struct slots));
        nodes[i] = node_walk(function->body);
    }
    find_objects(&targets, kernel);
    for (bool changed = true; changed;) {
        changed = false;
        for (size_t i = reach->count; i--;)
            EACH (struct node, node, nodes[i])
                changed |= flow_at(&targets, reach->items[i], node);
    }
    return targets;
}
