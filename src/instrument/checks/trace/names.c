#include "instrument/checks/trace/names.h"

#include "instrument/model/layouts.h"

static const char *pattern_of(const struct program *program, const struct path *path,
                              const struct node *lvalue)
{
    static const char element[] = {PATTERN_ELEMENT, 0};
    if (lvalue->form == NODE_VARIABLE)
        return lvalue->variable->name;
    const struct node *base = operand(lvalue, 0);
    const char *start =
        base == path->pointer
            ? element
            : pattern_of(program, path,
                         lvalue->form == NODE_SUBSCRIPT ? step_base(lvalue) : without_parens(base));
    if (lvalue->form == NODE_MEMBER || lvalue->form == NODE_SWIZZLE)
        /* A member of an anonymous struct is reached through a node with the same text. */
        return base->end == lvalue->end && base->form == NODE_MEMBER
                   ? start
                   : arena_format("%s.%s", start, selector_of(program, lvalue));
    return base == path->pointer ? start : arena_format("%s[%c]", start, PATTERN_INDEX);
}

void name_access(const struct program *program, struct value_entry *value,
                 const struct access *access)
{
    const struct touch *touch = access->touches.at;
    if (access->path.temporary)
        return;
    value->pattern = access->lvalue ? pattern_of(program, &access->path, access->lvalue)
                                    : arena_format("%c", PATTERN_ELEMENT);
    if (!touch->pointer) {
        value->holder = access->path.variable->name;
        return;
    }
    value->root = type_bare_name(touch->pointer->type->element);
    value->plain_root = type_plain_name(touch->pointer->type->element);
    value->root_size = touch->pointer->type->element->size;
    value->touched = access->lvalue ? 1 : touch->bytes / value->root_size;
}

int coordinate_count(const struct node *coordinates)
{
    enum { MOST_COORDINATES = 3 };
    return coordinates->type->lanes < MOST_COORDINATES ? coordinates->type->lanes
                                                       : MOST_COORDINATES;
}

struct node *name_pixel(const struct program *program, struct value_entry *value,
                        const struct node *call)
{
    size_t at = operand(call, 1)->type->category == TYPE_SAMPLER ? 2 : 1;
    struct node *coordinates = at < call->operands.count ? operand(call, at) : NULL;
    const struct variable *image = as_written(operand(call, 0))->variable;
    if (!image || !coordinates || !type_is_number(coordinates->type))
        return NULL;
    const struct type *type = coordinates->type;
    const char *indices = "";
    for (int lane = 0; lane < coordinate_count(coordinates); lane++)
        indices = arena_format("%s%s%c", indices, lane ? ", " : "", PATTERN_INDEX);
    value->holder = image->name;
    value->pattern = arena_format("%s[%s]", image->name, indices);
    value->index_layout =
        (int)layout_add(program->table, type_is_vector(type) ? type->element : type);
    return coordinates;
}
