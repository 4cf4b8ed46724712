#include "instrument/checks/uninit/scalars.h"

#include <stdlib.h>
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
    type = type_item(type);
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

/* Returns the vector that the swizzles select from, or NULL if a pointer leads to it. */
static struct node *take_swizzles(const struct program *program, struct node *lvalue,
                                  struct position *position)
{
    struct lanes lanes = lanes_of(program, lvalue);
    const struct type *type = lanes.vector->type;
    int count = (type_is_pointer(type) ? type->element : type)->lanes;
    for (int i = 0; i < lanes.count; i++)
        *APPEND(position->scalars) =
            (struct scalar){lanes.at[i] * lanes.bytes, lanes.at[i] < count ? lanes.bytes : 0};
    return type_is_pointer(type) ? NULL : lanes.vector;
}

struct position position_of(const struct program *program, struct node *lvalue)
{
    struct position position = {.path = path_of(lvalue), .known = true};
    struct node *node = lvalue;
    if (node->form == NODE_SWIZZLE) {
        node = take_swizzles(program, node, &position);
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
