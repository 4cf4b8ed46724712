#include "instrument/analysis/initialisers.h"

#include "instrument/model/scan.h"

#include <string.h>

/* An aggregate that is being filled, inside the one before it in the stack. */
struct level {
    const struct type *type;
    long long offset;
    struct list members;
    long long next; /* the member or element that the next value goes to */
    struct level *outer;
};

static bool is_aggregate(const struct type *type)
{
    return type->category == TYPE_ARRAY || type->category == TYPE_STRUCT ||
           type->category == TYPE_UNION;
}

static struct level *enter(struct level *outer, struct member aggregate)
{
    struct level *level = arena_new(sizeof *level);
    *level = (struct level){.type = aggregate.type, .offset = aggregate.offset, .outer = outer};
    if (aggregate.type->category != TYPE_ARRAY)
        level->members = type_members(aggregate.type);
    return level;
}

static bool is_full(const struct level *level)
{
    return level->next >= (level->type->category == TYPE_ARRAY ? level->type->count
                                                               : (long long)level->members.count);
}

/* Steps over the next member or element, and returns it with its offset in the whole. */
static struct member take(struct level *level)
{
    const struct type *element = level->type->element;
    assert(element || level->members.items);
    struct member part = element ? (struct member){"", element, level->next * element->size}
                                 : *(struct member *)level->members.items[level->next];
    part.offset += level->offset;
    level->next =
        level->type->category == TYPE_UNION ? (long long)level->members.count : level->next + 1;
    return part;
}

static long long member_named(const struct level *level, const char *name)
{
    size_t length = word_length(name);
    for (size_t i = 0; i < level->members.count; i++) {
        const struct member *member = level->members.items[i];
        if (strlen(member->name) == length && !strncmp(member->name, name, length))
            return (long long)i;
    }
    return -1;
}

/* Follows `.a[2].b =`, whose indices are the item's first operands. Returns the level whose next
 * part is the one designated, or NULL. */
static struct level *designate(struct level *level, const char *text, const struct node *item)
{
    const char *at = text + item->start;
    for (size_t indices = 0;;) {
        if (*at == '.') {
            at += 1 + strspn(at + 1, " \t\n");
            level->next = member_named(level, at);
            at += word_length(at);
        } else {
            const struct node *index = operand(item, indices++);
            level->next = level->type->element && as_written(index)->has_integer
                              ? as_written(index)->integer
                              : -1;
            at = text + index->end + strspn(text + index->end, " \t\n");
            if (*at++ != ']')
                return NULL;
        }
        if (level->next < 0 || is_full(level))
            return NULL;
        at += strspn(at, " \t\n");
        if (*at != '.' && *at != '[')
            return level;
        level = enter(level, take(level));
    }
}

/* Whether a value initialises all of an aggregate, and not just its first scalar. */
static bool fills(const char *text, const struct node *value, const struct type *type)
{
    if (text[value->start] == '{')
        return true;
    if (type->category == TYPE_ARRAY)
        return as_written(value)->form == NODE_STRING && type_is_number(type->element);
    return value->type->category == type->category && value->type->size == type->size;
}

static void add_part(struct list *parts, struct node *value, long long offset)
{
    struct initialised *part = arena_new(sizeof *part);
    *part = (struct initialised){value, offset};
    list_add(parts, part);
}

struct list initialiser_parts(const struct program *program, const struct node *list)
{
    const char *text = program->unit->text;
    struct list parts = {0};
    /* A compound literal has its list as its operand, and a scalar may stand in braces. */
    if (text[list->start] != '{' || !is_aggregate(list->type)) {
        if (list->operands.count)
            add_part(&parts, operand(list, 0), 0);
        return parts;
    }
    struct level *whole = enter(NULL, (struct member){"", list->type, 0}), *level = whole;
    EACH (struct node, item, list->operands) {
        bool designated =
            item->form == NODE_OTHER && item->operands.count && strchr(".[", text[item->start]);
        struct node *value = designated ? last_operand(item) : item;
        if (designated)
            level = designate(whole, text, item);
        for (;;) {
            while (level && is_full(level))
                level = level->outer;
            if (!level)
                return parts;
            struct member part = take(level);
            if (!is_aggregate(part.type) || fills(text, value, part.type)) {
                add_part(&parts, value, part.offset);
                break;
            }
            level = enter(level, part);
        }
    }
    return parts;
}
