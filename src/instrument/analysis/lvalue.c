#include "instrument/analysis/lvalue.h"
#include "instrument/model/scan.h"
#include <ctype.h>
#include <string.h>

bool is_lvalue(const struct node *node)
{
    return node->form == NODE_VARIABLE || node->form == NODE_DEREFERENCE ||
           node->form == NODE_SUBSCRIPT || node->form == NODE_MEMBER || node->form == NODE_SWIZZLE;
}

bool array_is_bounded(const struct node *array)
{
    if (array->type->category != TYPE_ARRAY || array->type->size <= 0)
        return false;
    if (array->form == NODE_SUBSCRIPT)
        return !node_is_null(operand(array, 1));
    return array->form == NODE_VARIABLE || array->form == NODE_LIST ||
           (array->form == NODE_MEMBER && !array->open_array);
}

struct node *step_base(const struct node *step)
{
    struct node *base = operand(step, 0);
    return type_is_vector(base->type) ? without_parens(base) : as_written(base);
}

/* A typedef or a packed struct may promise less alignment than the type usually has. */
static void allow_alignment(struct path *path, long long alignment)
{
    alignment = alignment < 0 ? 1 : alignment & -alignment;
    if (alignment && alignment < path->alignment)
        path->alignment = alignment;
}

static void take_whole(struct path *path, struct node *whole, const struct type *type)
{
    path->whole = whole;
    path->bytes = type->size;
    path->alignment = type->alignment;
}

static void follow(struct path *path, struct node *node)
{
    if (!is_lvalue(node)) {
        path->temporary = node;
        return;
    }
    allow_alignment(path, node->type->alignment);
    if (node->form == NODE_VARIABLE) {
        path->variable = node->variable;
        return;
    }
    struct node *base = operand(node, 0);
    if (node->form == NODE_MEMBER)
        allow_alignment(path, node->member_offset);
    if (type_is_vector(base->type))
        take_whole(path, without_parens(base), base->type);
    if (node->form == NODE_SUBSCRIPT &&
        (type_is_vector(base->type) || array_is_bounded(step_base(node)))) {
        follow(path, step_base(node));
        list_add(&path->steps, node);
    } else if (!type_is_pointer(base->type)) {
        follow(path, without_parens(base));
    } else {
        path->pointer = base;
        path->index = node->form == NODE_SUBSCRIPT ? operand(node, 1) : NULL;
        if (node->form == NODE_SWIZZLE)
            take_whole(path, NULL, base->type->element);
        else if (node == path->whole && node->form != NODE_MEMBER)
            path->whole = NULL;
        path->pointer_alignment = as_written(base)->type->category == TYPE_ARRAY
                                      ? path_of(as_written(base)).alignment
                                      : base->type->element->alignment;
        allow_alignment(path, path->pointer_alignment);
    }
}

struct path path_of(struct node *lvalue)
{
    struct path path = {0};
    take_whole(&path, lvalue, lvalue->type);
    follow(&path, lvalue);
    return path;
}

const char *selector_of(const struct program *program, const struct node *node)
{
    unsigned start = node->end;
    while (word_length(program->unit->text + start - 1))
        start--;
    return arena_copy(program->unit->text + start, node->end - start);
}

/* Which of a vector's lanes is the nth that a selector names. */
static int selected(const char *selector, int nth, int lanes)
{
    static const char digits[] = "0123456789abcdef";
    if (!strcmp(selector, "lo") || !strcmp(selector, "hi"))
        return nth + (*selector == 'h' ? (lanes + 1) / 2 : 0);
    if (!strcmp(selector, "even") || !strcmp(selector, "odd"))
        return 2 * nth + (*selector == 'o');
    if (tolower(*selector) == 's')
        return (int)(strchrnul(digits, tolower(selector[1 + nth])) - digits) % MOST_LANES;
    return (int)strcspn(strchr("xyzw", selector[nth]) ? "xyzw" : "rgba",
                        (char[]){selector[nth], 0});
}

struct lanes lanes_of(const struct program *program, struct node *lvalue)
{
    struct lanes lanes = {.bytes = lvalue->type->bits / 8};
    for (int i = 0; i < MOST_LANES; i++)
        lanes.at[i] = i;
    for (struct node *node = lvalue;; node = without_parens(operand(node, 0))) {
        bool is_subscript = node->form == NODE_SUBSCRIPT && type_is_vector(operand(node, 0)->type);
        lanes.vector = node;
        if (!is_subscript && node->form != NODE_SWIZZLE)
            return lanes;
        lanes.count = lvalue->type->lanes;
        const struct type *whole = operand(node, 0)->type;
        if (is_subscript)
            lanes.index = operand(node, 1);
        else
            for (int i = 0; i < lanes.count; i++)
                lanes.at[i] = selected(selector_of(program, node), lanes.at[i],
                                       (type_is_pointer(whole) ? whole->element : whole)->lanes);
        lanes.vector = operand(node, 0);
        if (type_is_pointer(whole))
            return lanes;
    }
}
