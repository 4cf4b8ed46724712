#include "instrument/analysis/statements.h"

#include <string.h>

enum jump jump_kind(const struct node *node)
{
    return node->form == NODE_BREAK      ? JUMP_BREAK
           : node->form == NODE_CONTINUE ? JUMP_CONTINUE
           : node->form == NODE_RETURN   ? JUMP_RETURN
           : node->form == NODE_GOTO     ? JUMP_GOTO
                                         : 0;
}

struct node *jump_target(const struct node *from, enum jump kind)
{
    for (; from->parent; from = from->parent) {
        struct node *outer = from->parent;
        if (kind == JUMP_BREAK && (outer->form == NODE_LOOP || outer->form == NODE_SWITCH))
            return outer;
        if (kind == JUMP_CONTINUE && outer->form == NODE_LOOP)
            return operand(outer, LOOP_BODY);
    }
    return (struct node *)from;
}

bool is_inside(const struct node *node, const struct node *outer)
{
    while (node && node != outer)
        node = node->parent;
    return node;
}

unsigned jumps_beyond(const struct node *root, const struct node *statement)
{
    enum jump kind = jump_kind(root);
    unsigned kinds = kind && !is_inside(jump_target(root, kind), statement) ? kind : 0;
    EACH (struct node, inner, root->operands)
        kinds |= jumps_beyond(inner, statement);
    return kinds;
}

struct list gotos_and_cases(const struct function *function)
{
    struct list nodes = node_walk(function->body), jumps = {0};
    EACH (struct node, node, nodes)
        if (node->form == NODE_GOTO || node->form == NODE_CASE)
            list_add(&jumps, node);
    return jumps;
}

static const struct node *switch_of(const struct node *label)
{
    while (label->form != NODE_SWITCH)
        label = label->parent;
    return label;
}

bool is_entered(const struct list *jumps, unsigned start, unsigned end)
{
    EACH (struct node, jump, *jumps) {
        unsigned from = jump->form == NODE_GOTO ? jump->start : switch_of(jump)->start;
        unsigned to = jump->form == NODE_GOTO ? jump->label_at : jump->start;
        if (start <= to && to < end && (from < start || from >= end))
            return true;
    }
    return false;
}

struct node *test_of(const struct node *node)
{
    if (node->form == NODE_LOOP)
        return operand(node, LOOP_TEST);
    bool is_operator = node->form == NODE_CONDITIONAL || node->form == NODE_LOGICAL;
    /* With vectors, all operands are evaluated. */
    if (is_operator ? type_is_vector(operand(node, 0)->type) ||
                          (node->form == NODE_LOGICAL && type_is_vector(node->type))
                    : node->form != NODE_IF && node->form != NODE_SWITCH)
        return NULL;
    return operand(node, 0);
}

bool is_braced(const struct program *program, const struct node *node)
{
    return node->form == NODE_BLOCK && program->unit->text[node->start] == '{';
}

bool is_declaration(const struct node *node)
{
    return node->form == NODE_BLOCK && node->operands.count &&
           (operand(node, 0)->form == NODE_DECLARE || operand(node, 0)->form == NODE_PROTOTYPE);
}

bool is_in_loop(const struct node *node)
{
    while (node && node->form != NODE_LOOP)
        node = node->parent;
    return node;
}

bool is_label(const struct node *node)
{
    return node->form == NODE_LABEL || node->form == NODE_CASE;
}

struct node *after_labels(const struct node *statement)
{
    while (is_label(statement))
        statement = last_operand(statement);
    return (struct node *)statement;
}

struct node *with_hints(const struct program *program, const struct node *statement)
{
    struct node *parent = statement->parent;
    bool hinted =
        statement->form == NODE_LOOP && parent->form == NODE_BLOCK && !is_braced(program, parent);
    return hinted ? parent : (struct node *)statement;
}

bool has_semicolon(const struct program *program, const struct node *statement)
{
    const char *rest = program->unit->text + statement->end;
    return rest[strspn(rest, " \t\n")] == ';';
}
