#include "data/npy_names.h"

#include "base/set.h"
#include "base/text.h"

#include <fnmatch.h>

/* The fields that have one path, such as ".at" or ".at.x", or that lie below it. */
struct group {
    size_t *fields, count;
    size_t wanted;  /* by the leaves that take their fields from here, in turn */
    size_t padding; /* how many more there are if each vector of three lanes was saved with four */
    size_t taken;
};

struct matching {
    const struct npy_header *header;
    struct pool *pool;
    struct set *groups;
    struct npy_field *ordered; /* NULL while the leaves are only counted */
    size_t leaves;
    bool *is_used;
};

static bool is_under(const char *name, const char *path)
{
    size_t length = strlen(path);
    return !strncmp(name, path, length) && (!name[length] || name[length] == '.');
}

/* NULL for lack of memory. */
static struct set *group_at(struct matching *matching, const char *path)
{
    const struct npy_header *header = matching->header;
    struct set *entry = path ? set_add(&matching->groups, path) : NULL;
    if (entry && entry->pointer)
        return entry;
    struct group *group = entry ? pool_new(matching->pool, sizeof *group) : NULL;
    size_t count = 0;
    for (size_t i = 0; group && i < header->fields.count; i++)
        count += is_under(header->fields.at[i].name, path);
    if (!group || !(group->fields = pool_new(matching->pool, (count + 1) * sizeof(size_t)))) {
        matching->pool->failed = true;
        return NULL;
    }
    for (size_t i = 0; i < header->fields.count; i++)
        if (is_under(header->fields.at[i].name, path))
            group->fields[group->count++] = i;
    entry->pointer = group;
    return entry;
}

static struct set *group_below(struct matching *matching, const struct set *parent,
                               const char *name)
{
    char *path = text_format("%s.%s", parent->key, name);
    struct set *entry = group_at(matching, path);
    free(path);
    return entry;
}

static bool has_fields(const struct set *entry)
{
    return entry && ((const struct group *)entry->pointer)->count;
}

/* An array's items and an anonymous member have their parent's path. A lane is x or s0. */
static struct set *group_of_part(struct matching *matching, struct set *parent,
                                 struct element element, size_t index)
{
    const char *name = element_part(element, index).name;
    if (element.layout.form != LAYOUT_VECTOR)
        return name && *name ? group_below(matching, parent, name) : parent;
    struct set *lane = index < 4 ? group_below(matching, parent, (char[]){"xyzw"[index], 0}) : NULL;
    return has_fields(lane)
               ? lane
               : group_below(matching, parent, (char[]){'s', "0123456789abcdef"[index], 0});
}

static bool names_any_part(struct matching *matching, struct set *entry, struct element element)
{
    size_t count = element.layout.form == LAYOUT_ARRAY ? 1 : element_part_count(element);
    for (size_t i = 0; i < count && i < element_part_count(element); i++) {
        struct set *own = group_of_part(matching, entry, element, i);
        if (own == entry ? names_any_part(matching, entry, element_part(element, i).element)
                         : has_fields(own))
            return true;
    }
    return false;
}

static size_t take(struct matching *matching, struct group *group)
{
    size_t field = group->fields[group->taken++];
    matching->is_used[field] = true;
    return field;
}

/* Where the fields name none of its parts, an element takes those of its own group in turn. */
static void visit(struct matching *matching, struct set *entry, struct element element,
                  bool by_name)
{
    if (!entry)
        return;
    struct group *group = entry->pointer;
    if (element_is_number(element)) {
        if (matching->ordered)
            matching->ordered[matching->leaves] =
                matching->header->fields.at[take(matching, group)];
        else
            group->wanted++;
        matching->leaves++;
        return;
    }
    by_name = by_name && names_any_part(matching, entry, element);
    for (size_t i = 0; i < element_part_count(element); i++)
        visit(matching, by_name ? group_of_part(matching, entry, element, i) : entry,
              element_part(element, i).element, by_name);
    if (by_name || element.layout.form != LAYOUT_VECTOR || element.layout.count != 3)
        return;
    if (!matching->ordered)
        group->padding++;
    else if (group->count > group->wanted)
        take(matching, group);
}

static const char *mismatch(const struct matching *matching, struct element element)
{
    for (const struct set *entry = matching->groups; entry; entry = entry->hh.next) {
        const struct group *group = entry->pointer;
        if (!group || !group->wanted || group->count == group->wanted ||
            group->count == group->wanted + group->padding)
            continue;
        const char *name = entry->key + (*entry->key == '.');
        return pool_adopt(
            matching->pool,
            group->count
                ? text_format("has %zu values for the member %s, which takes %zu", group->count,
                              name, group->wanted)
                : text_format("has no field for the member %s of %s", name, element.layout.name));
    }
    return NULL;
}

static const char *reorder(struct matching *matching, struct set *all, struct element element)
{
    visit(matching, all, element, true);
    const char *error = mismatch(matching, element);
    struct npy_field *ordered = pool_new(matching->pool, (matching->leaves + 1) * sizeof *ordered);
    matching->is_used = pool_new(matching->pool, matching->header->fields.count);
    if (error || matching->pool->failed)
        return error;
    matching->ordered = ordered;
    matching->leaves = 0;
    visit(matching, all, element, true);
    return NULL;
}

const char *npy_order_fields(struct npy_header *header, struct element element, struct pool *pool,
                             const char **extra)
{
    struct matching matching = {.header = header, .pool = pool};
    struct set *all = group_at(&matching, "");
    const char *error =
        all && names_any_part(&matching, all, element) ? reorder(&matching, all, element) : NULL;
    set_free(&matching.groups);
    *extra = NULL;
    if (pool->failed)
        return NPY_TOO_LARGE;
    if (!matching.ordered)
        return error;
    for (size_t i = header->fields.count; i--;) {
        const char *name = header->fields.at[i].name;
        if (!matching.is_used[i] && fnmatch("*.*(_)pad*", name, FNM_EXTMATCH | FNM_CASEFOLD) != 0)
            *extra = name + (*name == '.');
    }
    header->fields.at = matching.ordered;
    header->fields.count = matching.leaves;
    return NULL;
}
