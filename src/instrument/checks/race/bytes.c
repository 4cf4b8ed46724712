#include "instrument/checks/race/bytes.h"

#include "instrument/model/scan.h"

#include <ctype.h>
#include <string.h>

/* The name after the last . or -> of a swizzle. */
static const char *selector_of(const struct program *program, const struct node *swizzle)
{
    unsigned start = swizzle->end;
    while (word_length(program->unit->text + start - 1))
        start--;
    return arena_copy(program->unit->text + start, swizzle->end - start);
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

struct vector_part vector_part_of(const struct program *program, struct node *lvalue)
{
    struct vector_part lanes = {.bytes = lvalue->type->bits / 8};
    for (int i = 0; i < MOST_LANES; i++)
        lanes.at[i] = i;
    for (struct node *node = lvalue;; node = without_parens(operand(node, 0))) {
        bool is_subscript = node->form == NODE_SUBSCRIPT && type_is_vector(operand(node, 0)->type);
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
        if (type_is_pointer(whole))
            return lanes;
    }
}

struct marking {
    uint64_t mask;
    long long bytes; /* how many in all are no padding */
};

/* We cannot know which member of a union was stored, so none of its bytes count. */
static void mark(struct marking *marking, const struct type *type, long long offset)
{
    if (type->category == TYPE_STRUCT) {
        struct list members = type_members(type);
        EACH (struct member, member, members)
            mark(marking, member->type, offset + member->offset);
    } else if (type->category == TYPE_ARRAY) {
        for (long long i = 0; i < type->count; i++)
            mark(marking, type->element, offset + i * type->element->size);
    } else if (type->category != TYPE_UNION) {
        long long bytes = type->lanes == 3 ? type->size / 4 * 3 : type->size;
        marking->bytes += bytes;
        for (long long at = offset; at < offset + bytes && at < 64; at++)
            marking->mask |= (uint64_t)1 << at;
    }
}

uint64_t meaningful_bytes(const struct type *type)
{
    struct marking marking = {0};
    mark(&marking, type, 0);
    return marking.bytes == type->size ? UINT64_MAX : marking.mask & UINT64_MAX >> 1;
}
