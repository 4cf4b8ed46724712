/* The type of a value or of a buffer's elements, and the numbers that it is made of. */
#ifndef CLASSERT_DATA_ELEMENT_H
#define CLASSERT_DATA_ELEMENT_H

#include "base/pool.h"
#include "data/number.h"
#include "sites/table.h"

#include <stdio.h>

/* One number in an element. */
struct leaf {
    size_t offset;
    struct number_type type;
};
typedef ARRAY(struct leaf) leaf_array;

struct element {
    const struct site_table *table; /* in which the layout's parts are */
    struct layout_entry layout;
};

struct element element_of_parameter(const struct site_table *table,
                                    const struct parameter_entry *parameter);
struct element element_of_number(struct number_type type);

static inline size_t element_size(struct element element)
{
    return (size_t)element.layout.size;
}

static inline bool element_has_members(struct element element)
{
    return element.layout.form == LAYOUT_STRUCT || element.layout.form == LAYOUT_UNION;
}

/* What has no known layout, such as void, counts as a uchar. */
bool element_is_number(struct element element);
struct number_type element_number_type(struct element element);

/* A lane, an array's item or a member. */
struct part {
    struct element element;
    size_t offset;
    const char *name; /* the member's name; NULL for a lane or an item */
};

/* A union counts as its first member, as in C's initialisers. The others can still be asked for. */
size_t element_part_count(struct element element);
struct part element_part(struct element element, size_t index);

/* In the order of an initialiser, with no padding. Test the pool for lack of memory. */
leaf_array element_leaves(struct element element, struct pool *pool);

/* The same, with the leaves of every member of a union. */
leaf_array element_all_leaves(struct element element, struct pool *pool);

/* Writes how a leaf is reached, such as ".at.y". */
void element_put_path(FILE *out, struct element element, size_t offset);

/* Writes a value as a test would have it. */
void element_put(FILE *out, struct element element, const unsigned char *bytes);

#endif
