#include "instrument/analysis/origin.h"

#include "instrument/analysis/lvalue.h"

bool has_companion(const struct variable *variable)
{
    return variable && type_is_pointer(variable->type) && variable_is_followed(variable);
}

bool keeps_pointers(const struct variable *variable)
{
    return variable->function && !has_companion(variable) && type_pointers_end(variable->type);
}

bool may_be_kept(struct node *lvalue)
{
    enum space space = lvalue->type->space;
    if (!is_lvalue(lvalue) || space == SPACE_GLOBAL || space == SPACE_LOCAL ||
        space == SPACE_CONSTANT || !type_pointers_end(lvalue->type))
        return false;
    struct path path = path_of(lvalue);
    return path.pointer || (path.variable && keeps_pointers(path.variable));
}

/* The origin of `holder`, a pointer that is made from the lvalue by & or by decay. */
static struct origin origin_of_lvalue(struct node *holder, struct node *lvalue)
{
    lvalue = without_parens(lvalue);
    if (lvalue->form == NODE_VARIABLE && lvalue->type->size > 0)
        return (struct origin){FROM_VARIABLE, holder, NULL, lvalue->variable};
    if (lvalue->form == NODE_VARIABLE || lvalue->form == NODE_STRING)
        return (struct origin){.kind = FROM_UNKNOWN, .node = holder};
    if (!is_lvalue(lvalue))
        return (struct origin){.kind = FROM_TEMPORARY, .node = holder};
    struct node *base = operand(lvalue, 0);
    return type_is_pointer(base->type) ? origin_of(base) : origin_of_lvalue(holder, base);
}

static struct origin origin_of_array(struct node *holder, struct node *array)
{
    array = without_parens(array);
    struct origin around = origin_of_lvalue(holder, array);
    bool is_part =
        array->form == NODE_STRING || (array->form != NODE_VARIABLE && array_is_bounded(array));
    /* A temporary would not outlive the statement expression that narrows the bounds. */
    return is_part && around.kind != FROM_TEMPORARY
               ? (struct origin){FROM_PART, holder, array, NULL}
               : around;
}

/* &t[y][x] may reach all of t, because stencils step from it to other rows. &t[y][0] may reach only
 * its row. */
static struct origin origin_of_address(struct node *address)
{
    struct node *cell = without_parens(operand(address, 0));
    if (cell->form == NODE_SUBSCRIPT && !node_is_null(operand(cell, 1)))
        while (step_base(cell)->form == NODE_SUBSCRIPT &&
               step_base(cell)->type->category == TYPE_ARRAY)
            cell = step_base(cell);
    return origin_of_lvalue(address, cell);
}

struct origin origin_around(struct origin part)
{
    return origin_of_lvalue(part.node, part.array);
}

/* Counts the pointers that an integer is made from, and sets *source to one of them. */
static int find_sources(struct node *integer, struct node **source)
{
    integer = as_written(integer);
    struct node *first = integer->operands.count ? operand(integer, 0) : integer;
    if (integer->form == NODE_CAST && type_is_pointer(first->type))
        return *source = first, 1;
    if (integer->variable && integer->variable->address_from)
        return *source = integer->variable->address_from, 1;
    if (integer->form == NODE_CAST)
        return find_sources(first, source);
    if (integer->form != NODE_BINARY || !node_op_is(integer, "+ - & | / * << >>"))
        return 0;
    /* (address + 15) / 16 * 16 is still an address. Subtracting one, or dividing by one, gives
     * none. */
    int right = find_sources(operand(integer, 1), source);
    return find_sources(first, source) + (node_op_is(integer, "+ & |") ? right : 2 * right);
}

struct node *address_source(struct node *integer)
{
    struct node *source = NULL;
    return find_sources(integer, &source) == 1 ? source : NULL;
}

struct origin origin_of(struct node *pointer)
{
    struct origin origin = {.kind = FROM_UNKNOWN, .node = pointer};
    if (type_is_pointer(pointer->type) && may_be_kept(pointer))
        return (struct origin){.kind = FROM_KEPT, .node = pointer};
    struct node *first = pointer->operands.count ? operand(pointer, 0) : pointer;
    if (node_is_null(pointer))
        return (struct origin){.kind = FROM_NULL, .node = pointer};
    switch (pointer->form) {
    case NODE_IMPLICIT:
    case NODE_CAST:
        if (first->type->category == TYPE_ARRAY)
            return origin_of_array(pointer, first);
        if (type_is_pointer(first->type))
            return origin_of(first);
        /* A global pointer may rightly be moved into another buffer this way. */
        first = type_is_pointer(pointer->type) && pointer->type->element->space != SPACE_GLOBAL
                    ? address_source(first)
                    : NULL;
        return first ? origin_of(first) : origin;
    case NODE_PARENS:
        return origin_of(first);
    case NODE_STEP:
    case NODE_UPDATE:
        origin.kind = FROM_KEPT;
        return may_be_kept(without_parens(first)) ? origin : origin_of(first);
    case NODE_BINARY:
        return origin_of(type_is_pointer(first->type) ? first : operand(pointer, 1));
    case NODE_ADDRESS:
        return origin_of_address(pointer);
    case NODE_VARIABLE:
        if (has_companion(pointer->variable))
            return (struct origin){FROM_COMPANION, pointer, NULL, pointer->variable};
        return origin;
    case NODE_ASSIGN:
        if (has_companion(node_sets(pointer)))
            return (struct origin){FROM_ASSIGNMENT, pointer, NULL, node_sets(pointer)};
        return origin_of(operand(pointer, 1));
    case NODE_CALL:
        if (pointer->function)
            return (struct origin){FROM_CALL, pointer, NULL, &pointer->function->result};
        return builtin_has(pointer, SAME_POINTER) ? origin_of(first) : origin;
    case NODE_CONDITIONAL:
        origin.kind = FROM_CHOICE;
        return origin;
    case NODE_COMMA:
        origin.kind = FROM_COMMA;
        return origin;
    default:
        return origin;
    }
}

bool origin_may_be_unknown(struct origin origin)
{
    switch (origin.kind) {
    case FROM_UNKNOWN:
    case FROM_TEMPORARY:
    case FROM_KEPT:
        return true;
    case FROM_NULL:
    case FROM_VARIABLE:
        return false;
    case FROM_PART:
        return origin.array->form != NODE_STRING && origin_may_be_unknown(origin_around(origin));
    case FROM_CHOICE:
        return origin_may_be_unknown(origin_of(operand(origin.node, 1))) ||
               origin_may_be_unknown(origin_of(operand(origin.node, 2)));
    case FROM_COMMA:
        return origin_may_be_unknown(origin_of(operand(origin.node, 1)));
    default:
        return origin.variable->pointees.any_unknown;
    }
}
