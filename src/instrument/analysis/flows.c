#include "instrument/analysis/flows.h"

#include "instrument/analysis/lvalue.h"
#include "instrument/analysis/origin.h"

static void add_flow(struct list *flows, struct variable *to, struct node *from)
{
    if (!to)
        return;
    struct flow *flow = arena_new(sizeof *flow);
    *flow = (struct flow){to, from};
    list_add(flows, flow);
}

void flows_at(struct function *function, const struct node *node, struct list *flows)
{
    if (!node->operands.count)
        return;
    if (node->form == NODE_DECLARE)
        add_flow(flows, node->variable, operand(node, 0));
    else if (node->form == NODE_ASSIGN || node->form == NODE_UPDATE)
        add_flow(flows, path_of(target_of(node)).variable, operand(node, 1));
    else if (node->form == NODE_RETURN)
        add_flow(flows, &function->result, operand(node, 0));
    else if (node->form == NODE_CALL && node->function)
        EACH (struct variable, parameter, node->function->parameters)
            add_flow(flows, parameter, operand(node, (size_t)parameter->parameter));
}

static void add_pointee(struct pointees *set, const struct pointee *pointee)
{
    if (!list_has(&set->known, pointee))
        list_add(&set->known, pointee);
}

static struct pointee *new_pointee(struct variable *variable, bool is_argument)
{
    struct pointee *pointee = arena_new(sizeof *pointee);
    *pointee = (struct pointee){variable, is_argument};
    return pointee;
}

static void add_origin(struct pointees *set, struct origin origin)
{
    struct variable *variable = origin.variable;
    switch (origin.kind) {
    case FROM_VARIABLE:
        variable->own = variable->own ? variable->own : new_pointee(variable, false);
        add_pointee(set, variable->own);
        break;
    case FROM_COMPANION:
    case FROM_ASSIGNMENT:
    case FROM_CALL:
        EACH (struct pointee, pointee, variable->pointees.known)
            add_pointee(set, pointee);
        break;
    case FROM_PART:
        add_origin(set, origin_around(origin));
        break;
    case FROM_CHOICE:
    case FROM_COMMA:
        for (size_t i = 1; i < origin.node->operands.count; i++)
            add_origin(set, origin_of(operand(origin.node, i)));
        break;
    default:
        break;
    }
}

static void add_pointees(struct pointees *set, struct node *pointer)
{
    struct origin origin = origin_of(pointer);
    add_origin(set, origin);
    set->any_unknown |= origin_may_be_unknown(origin);
}

struct pointees pointees_of(struct node *pointer)
{
    struct pointees set = {0};
    add_pointees(&set, pointer);
    return set;
}

/* Whether the pointer's object can be named anywhere in its function, and is always the same. */
static bool has_lasting_object(struct node *pointer)
{
    struct origin origin = origin_of(pointer);
    const struct variable *variable = origin.variable;
    return (origin.kind == FROM_VARIABLE && !variable->function) ||
           (origin.kind == FROM_COMPANION && variable->parameter >= 0 && !variable->assigned);
}

/* An integer stands for the pointer that it is first made from, if every later value is made from
 * that one too. */
static void follow_addresses(const struct node *node)
{
    struct variable *variable = node_sets(node);
    if (!variable || !variable_is_followed(variable) || !type_is_scalar_integer(variable->type) ||
        !node->operands.count || node->form == NODE_STEP)
        return;
    struct node *source = address_source(last_operand(node));
    if (node->form == NODE_DECLARE)
        variable->address_from = source && has_lasting_object(source) ? source : NULL;
    else if (node->form == NODE_UPDATE ? source != NULL : source != variable->address_from)
        variable->address_from = NULL;
}

static void find_edges(struct program *program, struct list *flows)
{
    bool has_keeper = false, reads_kept = false;
    for (size_t i = program->reached.count; i--;) {
        struct function *function = program->reached.items[i];
        struct list nodes = node_walk(function->body);
        EACH (struct node, node, nodes)
            follow_addresses(node);
        EACH (struct node, node, nodes) {
            flows_at(function, node, flows);
            if (!type_is_pointer(node->type) || node->form >= NODE_BLOCK)
                continue;
            reads_kept |= may_be_kept(node);
            program->loses_pointers |= origin_of(node).kind <= FROM_TEMPORARY;
        }
        EACH (struct variable, variable, function->variables) {
            has_keeper |= keeps_pointers(variable);
            program->loses_pointers |= type_pointers_end(variable->type) > MOST_BYTES_FOLLOWED;
        }
    }
    program->keeps_pointers = has_keeper && reads_kept;
}

void flows_trace(struct program *program)
{
    struct list flows = {0};
    EACH (struct function, kernel, program->kernels)
        EACH (struct variable, parameter, kernel->parameters)
            if (type_is_pointer(parameter->type))
                list_add(&parameter->pointees.known, new_pointee(parameter, true));
    find_edges(program, &flows);
    for (bool changed = true; changed;) {
        changed = false;
        EACH (struct flow, flow, flows) {
            struct pointees *set = &flow->to->pointees, before = *set;
            /* The right side of p += n is no pointer. */
            if (!type_is_pointer(flow->to->type) || consumer(flow->from)->form == NODE_UPDATE)
                continue;
            add_pointees(set, flow->from);
            changed |=
                set->known.count != before.known.count || set->any_unknown != before.any_unknown;
        }
    }
}
