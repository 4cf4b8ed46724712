#include "instrument/model/tree.h"

#include "instrument/model/scan.h"

#include <ctype.h>
#include <string.h>

bool node_op_is(const struct node *node, const char *choices)
{
    size_t length = strlen(node->op);
    while (*choices) {
        size_t choice = strcspn(choices, " ");
        if (choice == length && !strncmp(choices, node->op, length))
            return true;
        choices += choice + (choices[choice] == ' ');
    }
    return false;
}

struct node *without_parens(const struct node *node)
{
    while (node->form == NODE_PARENS)
        node = operand(node, 0);
    return (struct node *)node;
}

struct node *as_written(const struct node *node)
{
    while (node->form == NODE_PARENS || node->form == NODE_IMPLICIT)
        node = operand(node, 0);
    return (struct node *)node;
}

struct node *consumer(const struct node *node)
{
    do
        node = node->parent;
    while (node->form == NODE_PARENS);
    return (struct node *)node;
}

bool builtin_is(const struct node *node, const char *name)
{
    return node->builtin && !strcmp(node->callee, name);
}

struct node *stored_operand(const struct node *call)
{
    size_t after = call->builtin ? (size_t)call->builtin->stored : 0;
    return after && after <= call->operands.count ? operand(call, after - 1) : NULL;
}

struct node *target_of(const struct node *node)
{
    bool changes =
        node->form == NODE_ASSIGN || node->form == NODE_UPDATE || node->form == NODE_STEP;
    return changes ? without_parens(operand(node, 0)) : NULL;
}

bool node_is_repeatable(const struct node *root)
{
    if (target_of(root) || root->form >= NODE_BLOCK ||
        (root->form == NODE_CALL && !builtin_has(root, REPEATABLE)))
        return false;
    EACH (struct node, inner, root->operands)
        if (!node_is_repeatable(inner))
            return false;
    return true;
}

bool node_is_target(const struct node *node)
{
    return target_of(consumer(node)) == node;
}

struct variable *node_sets(const struct node *node)
{
    if (node->form == NODE_DECLARE)
        return node->variable;
    return target_of(node) ? target_of(node)->variable : NULL;
}

bool node_is_discarded(const struct node *node)
{
    return node->parent->form == NODE_COMMA && operand(node->parent, 0) == node;
}

bool node_is_statement(const struct node *node)
{
    const struct node *user = consumer(node);
    if (user->form == NODE_BLOCK)
        return !user->parent || user->parent->type->size <= 0 ||
               user->parent->type->category == TYPE_VOID;
    if (user->form == NODE_LOOP)
        return without_parens(operand(user, LOOP_TEST)) != node;
    if (user->form == NODE_IF || user->form == NODE_SWITCH)
        return without_parens(operand(user, 0)) != node;
    return false;
}

bool node_is_null(const struct node *node)
{
    for (node = as_written(node); node->form == NODE_CAST;)
        node = as_written(operand(node, 0));
    return node->form == NODE_CONSTANT && node->has_integer && !node->integer;
}

bool takes_bits(const struct program *program, const struct node *node)
{
    static const char name[] = "__builtin_astype";
    return node->form == NODE_OTHER &&
           !strncmp(program->unit->text + node->start, name, strlen(name));
}

const char *node_text(const struct program *program, const struct node *node)
{
    enum { LONGEST = 160 };
    char text[LONGEST + 1];
    size_t length = 0;
    const char *at = program->unit->text + node->start, *end = program->unit->text + node->end;
    for (; at < end && length < LONGEST; at++)
        if (!isspace((unsigned char)*at))
            text[length++] = *at;
        else if (length && text[length - 1] != ' ')
            text[length++] = ' ';
    return arena_format("%.*s%s", (int)length, text, at < end ? "..." : "");
}

static void walk(const struct node *node, struct list *nodes)
{
    list_add(nodes, node);
    EACH (struct node, child, node->operands)
        walk(child, nodes);
}

struct list node_walk(const struct node *root)
{
    struct list nodes = {0};
    walk(root, &nodes);
    return nodes;
}

struct signature signature_at(const struct unit *unit, unsigned name)
{
    const char *open = strchrnul(unit->text + name, '('), *close = open;
    for (int depth = 0; *close && (depth += (*close == '(') - (*close == ')'));)
        close = source_skip(close);
    return (struct signature){(unsigned)(open - unit->text), (unsigned)(close - unit->text)};
}
