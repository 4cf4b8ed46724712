#include "instrument/checks/uninit/scalars.h"

#include "instrument/model/scan.h"

#include <stdlib.h>
#include <string.h>
#include <uthash.h>

enum { MOST_SCALARS = 48, MASK_BITS = 64 };

struct walk {
    scalar_array found;
    size_t most;
    bool enters_unions;
};

/* Stops once it has found more than `most`. */
static void add_scalars(struct walk *walk, const struct type *type, long long offset)
{
    if (walk->found.count > walk->most || type->size <= 0)
        return;
    if (type->category == TYPE_ARRAY || type_is_vector(type)) {
        for (long long i = 0; i < type->count && i <= (long long)walk->most; i++)
            add_scalars(walk, type->element, offset + i * type->element->size);
    } else if (type->category == TYPE_STRUCT ||
               (type->category == TYPE_UNION && walk->enters_unions)) {
        struct list members = type_members(type);
        EACH (struct member, member, members)
            add_scalars(walk, member->type, offset + member->offset);
    } else if (type_is_number(type) || type_is_pointer(type) || type->category == TYPE_OTHER) {
        *APPEND(walk->found) = (struct scalar){offset, type->size};
    }
}

scalar_array scalars_of(const struct type *type)
{
    static struct known {
        const struct type *type;
        scalar_array scalars;
        UT_hash_handle hh;
    } * all;
    struct known *known;
    HASH_FIND_PTR(all, &type, known);
    if (!known) {
        struct walk walk = {.most = MOST_SCALARS};
        add_scalars(&walk, type, 0);
        known = arena_new(sizeof *known);
        known->type = type;
        known->scalars = walk.found.count > MOST_SCALARS ? (scalar_array){0} : walk.found;
        HASH_ADD_PTR(all, type, known);
    }
    return known->scalars;
}

/* Returns the bytes that are no padding, and lowers *smallest to the size of each scalar. */
static long long measure(const struct type *type, long long *smallest)
{
    if (type->category == TYPE_ARRAY || type_is_vector(type))
        return type->count * measure(type->element, smallest);
    if (type->category != TYPE_STRUCT && type->category != TYPE_UNION) {
        if (type->size < *smallest)
            *smallest = type->size > 0 ? type->size : 1;
        return type->size;
    }
    long long sum = 0, largest = 0;
    struct list members = type_members(type);
    EACH (struct member, member, members) {
        long long bytes = measure(member->type, smallest);
        sum += bytes;
        largest = bytes > largest ? bytes : largest;
    }
    return type->category == TYPE_UNION ? largest : sum;
}

struct cell_layout cell_layout_of(const struct type *type)
{
    while (type->category == TYPE_ARRAY)
        type = type->element;
    long long smallest = sizeof(uint64_t);
    bool is_dense = measure(type, &smallest) == type->size;
    struct cell_layout layout = {__builtin_ctzll((uint64_t)smallest), 1, is_dense};
    if (is_dense || type->size <= 0 || type->size >> layout.shift > MASK_BITS)
        return layout;
    struct walk walk = {.most = (size_t)MASK_BITS * MASK_BITS, .enters_unions = true};
    add_scalars(&walk, type, 0);
    layout.period = (int)(type->size >> layout.shift);
    EACH_IN (scalar, walk.found)
        for (long long at = scalar->offset; at < scalar->offset + scalar->size; at += smallest)
            layout.mask |= (uint64_t)1 << (at >> layout.shift);
    free(walk.found.at);
    return layout;
}

static const struct type *vector_under(const struct node *swizzle)
{
    const struct type *type = operand(swizzle, 0)->type;
    return type_is_pointer(type) ? type->element : type;
}

/* The lane of the operand that a swizzle's own lane is. */
static int lane_of(const char *text, const struct node *swizzle, int lane)
{
    const char *name = text + swizzle->end;
    while (word_length(name - 1))
        name--;
    name = arena_copy(name, word_length(name));
    if (!strcmp(name, "lo") || !strcmp(name, "hi"))
        return lane + (*name == 'h') * swizzle->type->lanes;
    if (!strcmp(name, "even") || !strcmp(name, "odd"))
        return 2 * lane + (*name == 'o');
    if (*name == 's' || *name == 'S')
        return (int)strtol(arena_copy(name + 1 + lane, 1), NULL, 16);
    static const char letters[] = "xyzwrgba";
    return (int)(strchrnul(letters, name[lane]) - letters) % 4;
}

/* Returns the vector that the outermost swizzles select from, or NULL if a pointer leads to it. */
static struct node *take_swizzles(const char *text, struct node *lvalue, struct position *position)
{
    struct node *node = lvalue;
    for (int own = 0; own < lvalue->type->lanes; own++) {
        int lane = own;
        long long size = vector_under(lvalue)->element->size;
        bool exists = true;
        for (node = lvalue; node && node->form == NODE_SWIZZLE;) {
            lane = exists ? lane_of(text, node, lane) : 0;
            exists &= lane < vector_under(node)->lanes;
            node =
                type_is_pointer(operand(node, 0)->type) ? NULL : without_parens(operand(node, 0));
        }
        *APPEND(position->scalars) = (struct scalar){lane * size, exists ? size : 0};
    }
    return node;
}

struct position position_of(const struct program *program, struct node *lvalue)
{
    struct position position = {.path = path_of(lvalue), .known = true};
    struct node *node = lvalue;
    if (node->form == NODE_SWIZZLE) {
        node = take_swizzles(program->unit->text, node, &position);
    } else {
        position.scalars = scalars_of(node->type);
        position.bytes = node->type->size;
    }
    while (node && is_lvalue(node) && node->form != NODE_VARIABLE) {
        if (node->form == NODE_MEMBER) {
            position.offset += node->member_offset;
            position.known &= node->member_offset >= 0;
        } else if (node->form == NODE_SUBSCRIPT) {
            const struct node *index = as_written(operand(node, 1));
            if (index->has_integer && !index->operands.count && index->integer >= 0 &&
                index->integer <= INT32_MAX)
                position.offset += index->integer * node->type->size;
            else
                list_add(&position.subscripts, node);
            position.known &= node->type->size > 0;
        }
        position.known &= node->form != NODE_SWIZZLE;
        node = operand(node, 0) == position.path.pointer ? NULL
               : node->form == NODE_SUBSCRIPT            ? step_base(node)
                                                         : without_parens(operand(node, 0));
    }
    return position;
}
