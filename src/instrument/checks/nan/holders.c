#include "instrument/checks/nan/holders.h"

#include "instrument/analysis/flows.h"
#include "instrument/analysis/lvalue.h"

#include <uthash.h>

/* `owner` is a variable or a list. */
static struct holder *holder_of(const void *owner)
{
    static struct known {
        const void *owner;
        struct holder holder;
        UT_hash_handle hh;
    } * all;
    struct known *known;
    HASH_FIND_PTR(all, &owner, known);
    if (!known) {
        known = arena_new(sizeof *known);
        known->owner = owner;
        HASH_ADD_PTR(all, owner, known);
    }
    struct holder *holder = &known->holder;
    while (holder->joined)
        holder = holder->joined;
    if (holder != &known->holder)
        known->holder.joined = holder;
    return holder;
}

struct holder *holder_of_variable(const struct variable *variable)
{
    return holder_of(variable);
}

bool has_reals(const struct type *type)
{
    type = type_item(type);
    struct list members = type_is_record(type) ? type_members(type) : (struct list){0};
    EACH (struct member, member, members)
        if (has_reals(member->type))
            return true;
    return is_real(type);
}

bool has_parts(const struct node *node)
{
    return node->form == NODE_LIST ||
           (node->form == NODE_OTHER && node->parent->form == NODE_LIST &&
            node->type->category == TYPE_VOID);
}

static bool is_shared(enum space space)
{
    return space == SPACE_GLOBAL || space == SPACE_LOCAL || space == SPACE_CONSTANT;
}

/* Whether a value of this type is memory, or leads to some. */
static bool is_memory(const struct type *type)
{
    return type_is_pointer(type) || type_is_record(type) || type->category == TYPE_ARRAY;
}

struct holder *holder_behind(const struct node *node)
{
    if (is_shared(type_is_pointer(node->type) ? node->type->element->space : node->type->space))
        return NULL;
    if (node->form == NODE_VARIABLE)
        return node->variable && node->variable->function ? holder_of(node->variable) : NULL;
    if (has_parts(node))
        return holder_of(node->form == NODE_LIST ? node : node->parent);
    if (node->form == NODE_CALL && node->function)
        return holder_of(&node->function->result);
    if (!node->operands.count || node->form == NODE_OTHER ||
        (node->form == NODE_CALL && !builtin_has(node, SAME_POINTER)))
        return NULL;
    if (node->form == NODE_CONDITIONAL) {
        struct holder *first = holder_behind(operand(node, 1));
        return first ? first : holder_behind(last_operand(node));
    }
    bool is_last = node->form == NODE_COMMA || node->form == NODE_BLOCK ||
                   (node->form == NODE_BINARY && !is_memory(operand(node, 0)->type));
    const struct node *inner = is_last ? last_operand(node) : operand(node, 0);
    bool is_from_integer = node->form != NODE_ADDRESS && type_is_pointer(node->type) &&
                           inner->type->category == TYPE_INTEGER;
    return is_from_integer ? NULL : holder_behind(inner);
}

static void escape(struct holder *holder)
{
    if (holder)
        holder->escapes = true;
}

/* A pointer or a struct goes to a holder, which is NULL outside private memory. */
static void connect(const struct program *program, struct holder *to, const struct node *value)
{
    const struct type *type = value->type;
    if (!is_memory(type) || node_is_null(value) ||
        (type_is_pointer(type) && is_shared(type->element->space)))
        return;
    struct holder *from = holder_behind(value);
    if (to && from && to != from) {
        from->joined = to;
        to->escapes |= from->escapes;
    } else if (to != from &&
               (type_is_pointer(type) || (program->generic && type_pointers_end(type)) ||
                (from && type->size > MOST_BYTES_TESTED))) {
        escape(to ? to : from);
    }
}

/* Whether the node lets the bits of its first operand's memory be read as another type. */
static bool changes_type(const struct node *node)
{
    const struct type *from = operand(node, 0)->type, *to = node->type;
    if (node->form == NODE_MEMBER)
        return (type_is_pointer(from) ? from->element : from)->category == TYPE_UNION &&
               !has_reals(to);
    if ((node->form != NODE_CAST && node->form != NODE_IMPLICIT) || !type_is_pointer(from))
        return false;
    return type_is_pointer(to) ? has_reals(from->element) != has_reals(to->element)
                               : to->category == TYPE_INTEGER && to->bits > 1;
}

/* Whether we cannot tell what the node does with memory that it is given. */
static bool is_obscure(const struct program *program, const struct node *node)
{
    if (node->builtin)
        return !builtin_has(node, SPARES_MEMORY | UNEVALUATED) &&
               !builtin_touches(node, TOUCHES_VECTOR) && !builtin_touches(node, TOUCHES_LAST);
    return node->form == NODE_ASM || (node->form == NODE_OTHER && !takes_bits(program, node));
}

static void see_node(const struct program *program, struct function *function, struct node *node)
{
    struct list flows = {0};
    if (!target_of(node))
        flows_at(function, node, &flows);
    EACH (struct flow, flow, flows)
        connect(program, holder_of(flow->to), flow->from);
    if (node->form == NODE_ASSIGN)
        connect(program, holder_behind(target_of(node)), operand(node, 1));
    EACH (struct node, inner, node->operands)
        if (has_parts(node) || (node->form == NODE_CONDITIONAL && inner_at))
            connect(program, holder_behind(node), inner);
        else if (is_obscure(program, node)
                     ? is_memory(inner->type) || is_lvalue(without_parens(inner))
                     : !inner_at && changes_type(node))
            escape(holder_behind(inner));
}

void holders_trace(const struct program *program)
{
    EACH (struct function, function, program->reached) {
        struct list nodes = node_walk(function->body);
        EACH (struct node, node, nodes)
            see_node(program, function, node);
    }
}
