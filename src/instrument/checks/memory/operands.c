/* The operands are read again after the test has failed. So only those count that the access reads
 * in any case and does not change, and that are plain variables, or members or lanes of one. */
#include "instrument/checks/memory/operands.h"

#include "instrument/checks/shown.h"
#include "sites/layout.h"

#include <string.h>

static const struct variable *variable_under(const struct node *node)
{
    while ((node->form == NODE_MEMBER || node->form == NODE_SWIZZLE) &&
           !type_is_pointer(operand(node, 0)->type))
        node = as_written(operand(node, 0));
    return node->form == NODE_VARIABLE ? node->variable : NULL;
}

static bool may_change(const struct access *access, const struct variable *variable)
{
    struct list nodes = node_walk(access->node);
    EACH (struct node, node, nodes) {
        bool stores = target_of(node);
        if (node_sets(node) == variable ||
            (stores && variable_under(as_written(operand(node, 0))) == variable))
            return true;
        if (variable->escapes && node != access->node &&
            (stores || node->form == NODE_ADDRESS || (node->form == NODE_CALL && node->function)))
            return true;
    }
    return false;
}

static void add(const struct program *program, const struct access *access, struct node *node,
                struct list *found)
{
    const struct variable *variable = variable_under(node);
    if (!variable || !variable->function || !type_is_scalar_integer(node->type) ||
        node->type->is_volatile || may_change(access, variable))
        return;
    const char *name = node_text(program, node);
    EACH (struct shown, value, *found)
        if (!strcmp(value->name, name))
            return;
    struct shown *value = shown_add(found, name, node->type);
    value->node = node;
    value->text = arena_copy(program->unit->text + node->start, node->end - node->start);
}

static void find_in(const struct program *program, const struct access *access, struct node *node,
                    struct list *found)
{
    if (node->constant)
        return;
    switch (node->form) {
    case NODE_VARIABLE:
    case NODE_MEMBER:
    case NODE_SWIZZLE:
        add(program, access, node, found);
        return;
    case NODE_PARENS:
    case NODE_IMPLICIT:
    case NODE_CAST:
    case NODE_UNARY:
    case NODE_BINARY:
    case NODE_SUBSCRIPT:
    case NODE_CALL:
        EACH (struct node, inner, node->operands)
            find_in(program, access, inner, found);
        return;
    default:
        return;
    }
}

static bool is_kernel_argument(const struct node *node)
{
    const struct variable *variable = node->variable;
    return node->form == NODE_VARIABLE && variable->function->is_kernel &&
           variable->parameter >= 0 && !variable->assigned;
}

static void find_in_index(const struct program *program, const struct access *access,
                          struct node *index, struct list *found)
{
    /* The report has the index itself already. */
    if (index && as_written(index)->form != NODE_VARIABLE)
        find_in(program, access, index, found);
}

static struct list operands_of(const struct program *program, const struct access *access,
                               const struct touch *touch)
{
    struct list found = {0}, kept = {0};
    if (touch->count || !checks_have(program, KIND_BOUNDS))
        return kept;
    find_in_index(program, access, touch->index, &found);
    EACH (struct node, step, access->path.steps)
        find_in_index(program, access, operand(step, 1), &found);
    /* Where there are too many, the kernel's arguments give way, since the report lists those. */
    size_t left = found.count;
    EACH (struct shown, value, found)
        if (left > CLASSERT_MOST_OPERANDS && is_kernel_argument(value->node))
            left--;
        else if (kept.count < CLASSERT_MOST_OPERANDS)
            list_add(&kept, value);
    return kept;
}

void operands_describe(const struct program *program, const struct access *access,
                       const struct touch *touch, struct site *site)
{
    struct list operands = operands_of(program, access, touch);
    EACH (struct shown, value, operands)
        *APPEND(site->operands) = (struct recorded_value){
            value->name, value->type->is_signed ? VALUE_SIGNED : VALUE_UNSIGNED, 1, -1};
}

static const char *pass_operand(struct writer *writer, const struct shown *value)
{
    return pass_apart(writer,
                      value->type->bits > 32   ? "ulong"
                      : value->type->is_signed ? "int"
                                               : "uint",
                      value->text);
}

const char *operands_call(struct writer *writer, const struct access *access,
                          const struct touch *touch, const char *site)
{
    struct list operands = operands_of(writer->program, access, touch);
    if (!operands.count)
        return "";
    const char *call = arena_format(" || classert_operands(classert_cx, %s", site);
    for (size_t i = 0; i < CLASSERT_MOST_OPERANDS; i++)
        call = arena_format("%s, %s", call,
                            i < operands.count ? pass_operand(writer, operands.items[i]) : "0");
    return arena_format("%s)", call);
}
