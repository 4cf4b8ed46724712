#include "instrument/model/layouts.h"

#include <uthash.h>

struct known {
    const struct type *type;
    unsigned index;
    UT_hash_handle hh;
};

static void add_members(struct site_table *table, const struct type *type,
                        struct layout_entry *layout)
{
    struct list members = type_members(type);
    /* A flexible array takes no room. */
    EACH (struct member, member, members)
        if (member->type->size > 0)
            *APPEND(layout->members) = (struct member_entry){member->name, member->offset,
                                                             layout_add(table, member->type)};
}

static struct layout_entry describe(struct site_table *table, const struct type *type)
{
    CXType canonical = clang_getCanonicalType(type->source);
    struct layout_entry layout = {.name = type_bare_name(type), .size = type->size};
    if (canonical.kind == CXType_Atomic)
        return describe(table, type_from(clang_Type_getValueType(canonical)));
    if (type->category == TYPE_IMAGE) {
        layout.name = type_plain_name(type);
    } else if (type->size > 0 && (type_is_vector(type) || type->category == TYPE_ARRAY)) {
        layout.form = type_is_vector(type) ? LAYOUT_VECTOR : LAYOUT_ARRAY;
        layout.count = type->count;
        layout.element = layout_add(table, type->element);
    } else if (type->size > 0 && (type->category == TYPE_STRUCT || type->category == TYPE_UNION)) {
        layout.form = type->category == TYPE_STRUCT ? LAYOUT_STRUCT : LAYOUT_UNION;
        add_members(table, type, &layout);
    } else if ((type_is_number(type) || type_is_pointer(type)) && type->size <= 8) {
        layout.form = type->category == TYPE_FLOAT ? LAYOUT_FLOAT
                      : type->is_signed            ? LAYOUT_SIGNED
                                                   : LAYOUT_UNSIGNED;
    }
    if (layout.form == LAYOUT_OPAQUE)
        layout.size = 1;
    return layout;
}

unsigned layout_add(struct site_table *table, const struct type *type)
{
    static struct known *all;
    struct known *known;
    HASH_FIND_PTR(all, &type, known);
    if (known)
        return known->index;
    struct layout_entry layout = describe(table, type);
    known = arena_new(sizeof *known);
    *known = (struct known){.type = type, .index = (unsigned)table->layouts.count};
    HASH_ADD_PTR(all, type, known);
    *APPEND(table->layouts) = layout;
    return known->index;
}
