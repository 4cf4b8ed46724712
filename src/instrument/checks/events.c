#include "instrument/checks/events.h"

#include "generated/device.h"
#include "instrument/writer/writer.h"

#define UNKNOWN "CLASSERT_ANY_TICKET"

/* The event variables that have tickets, and those that may change in a way that we do not see. */
static struct list followed, lost;

static bool has_tickets(const struct variable *variable)
{
    return variable && list_has(&followed, variable) && !list_has(&lost, variable);
}

static const char *tickets_name(const struct variable *variable)
{
    return arena_format("classert_tickets%zu_%s", variable->slot, variable->name);
}

static long long ticket_count(const struct variable *variable)
{
    return variable->type->category == TYPE_ARRAY ? variable->type->count : 1;
}

/* Whether the node's own text can be evaluated once more, with no guard. */
static bool is_harmless(const struct node *root)
{
    struct list nodes = node_walk(root);
    EACH (struct node, node, nodes)
        if ((is_lvalue(node) && node->form != NODE_VARIABLE) ||
            (node_op_is(node, "/ %") && !operand(node, 1)->constant))
            return false;
    return node_is_repeatable(root);
}

static const char *own_text(const struct writer *writer, const struct node *node)
{
    return arena_copy(writer->program->unit->text + node->start, node->end - node->start);
}

/* A pointer to the ticket of e or ev[i], or to those of &e, &ev[i], ev or ev + i; or NULL. */
static const char *tickets_at(const struct writer *writer, const struct node *node)
{
    const struct node *index = NULL;
    node = as_written(node);
    if (node->form == NODE_CONDITIONAL && is_harmless(operand(node, 0))) {
        const char *yes = tickets_at(writer, operand(node, 1)),
                   *no = tickets_at(writer, operand(node, 2));
        return yes && no
                   ? arena_format("((%s) ? %s : %s)", own_text(writer, operand(node, 0)), yes, no)
                   : NULL;
    }
    if (node->form == NODE_ADDRESS)
        node = as_written(operand(node, 0));
    if (node->form == NODE_SUBSCRIPT || (node->form == NODE_BINARY && node_op_is(node, "+"))) {
        index = operand(node, 1);
        node = as_written(operand(node, 0));
    }
    if (node->form != NODE_VARIABLE || !has_tickets(node->variable) ||
        (index && !is_harmless(index)))
        return NULL;
    return arena_format("(%s + (uint)(%s) %% %lld)", tickets_name(node->variable),
                        index ? own_text(writer, index) : "0", ticket_count(node->variable));
}

const char *tickets_awaited(const struct writer *writer, const struct node *wait)
{
    const char *tickets = tickets_at(writer, last_operand(wait));
    return tickets ? tickets : "0";
}

static const char *ticket_in(const struct writer *writer, const struct node *event)
{
    const char *place = tickets_at(writer, event);
    return node_is_null(event) ? "0" : place ? arena_format("*%s", place) : UNKNOWN;
}

/* Where the ticket of a value goes that is assigned or is an initialiser; or NULL. */
static const char *ticket_receiver(const struct writer *writer, const struct node *value)
{
    const struct node *user = value->parent;
    if (user->form == NODE_ASSIGN && value == operand(user, 1))
        return tickets_at(writer, operand(user, 0));
    const struct node *declaration = user->form == NODE_LIST ? user->parent : user;
    if (declaration->form != NODE_DECLARE || !has_tickets(declaration->variable))
        return NULL;
    EACH (struct node, sibling, user->operands)
        if (sibling == value)
            return arena_format("(%s + %zu)", tickets_name(declaration->variable), sibling_at);
    return NULL;
}

static bool wrap_value(struct writer *writer, struct node *node)
{
    const char *receiver = node->type->category == TYPE_EVENT && node->form < NODE_BLOCK
                               ? ticket_receiver(writer, node)
                               : NULL;
    if (!receiver)
        return false;
    const char *event = new_name(writer);
    put(writer, "({ event_t %s = %N; *%s = %s; %s; })", event, node, receiver,
        builtin_touches(as_written(node), TOUCHES_RUNS) ? "classert_cx->ticket"
                                                        : ticket_in(writer, node),
        event);
    return true;
}

static bool wrap_copy(struct writer *writer, struct node *node)
{
    if (!builtin_touches(node, TOUCHES_RUNS))
        return false;
    put(writer, "(classert_take_ticket(classert_cx, %s), %N)",
        ticket_in(writer, last_operand(node)), node);
    return true;
}

/* Whether this use of an event variable is one that the tickets can keep up with. */
static bool is_plain_use(const struct node *use)
{
    const struct node *user = consumer(use);
    while (user->form == NODE_IMPLICIT || user->form == NODE_ADDRESS || user->form == NODE_BINARY ||
           user->form == NODE_SUBSCRIPT || user->form == NODE_CONDITIONAL) {
        if (user->form == NODE_SUBSCRIPT && !is_harmless(operand(user, 1)))
            return false;
        user = consumer(use = user);
    }
    return !type_is_pointer(use->type) || builtin_has(user, AWAITS_COPIES);
}

static bool has_plain_initialiser(const struct node *declaration)
{
    if (declaration->operands.count && operand(declaration, 0)->form == NODE_LIST)
        EACH (struct node, value, operand(declaration, 0)->operands)
            if (value->type->category != TYPE_EVENT)
                return false;
    return true;
}

static bool plan(struct program *program)
{
    bool any = false;
    EACH (struct function, function, program->reached) {
        struct list nodes = node_walk(function->body);
        EACH (struct node, node, nodes) {
            const struct variable *variable = node->variable;
            bool is_event = variable && type_item(variable->type)->category == TYPE_EVENT;
            if (is_event && node->form == NODE_DECLARE && ticket_count(variable) > 0 &&
                has_plain_initialiser(node) &&
                (variable->type->category == TYPE_EVENT ||
                 variable->type->element->category == TYPE_EVENT))
                list_add(&followed, variable);
            else if (is_event && !is_plain_use(node))
                list_add(&lost, variable);
            if (is_event || builtin_has(node, AWAITS_COPIES) || builtin_touches(node, TOUCHES_RUNS))
                any = function->needs_context = true;
        }
    }
    return any;
}

static void put_prologue(struct writer *writer)
{
    put(writer, writer->as_kernel ? "classert_cx->tickets = 0;\n" : "");
    EACH (struct variable, variable, writer->function->variables)
        if (has_tickets(variable))
            put(writer, "uint %s[%l] = {0};\n", tickets_name(variable), ticket_count(variable));
}

const struct check event_check = {
    .name = "EVENTS",
    .state = device_events_state,
    .code = device_events,
    .plan = plan,
    .put_prologue = put_prologue,
    .wrap = {[AROUND_VALUE] = wrap_value, [AROUND_OPERATION] = wrap_copy}};
