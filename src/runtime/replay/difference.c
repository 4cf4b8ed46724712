#include "runtime/replay/difference.h"

#include "classert.h"

#include <string.h>

/* A store may leave anything in a struct's padding, or in the fourth lane of a vector of three. */
static bool is_padding(const struct site_table *table, unsigned index, long long offset)
{
    const struct layout_entry *layout = &table->layouts.at[index];
    offset %= layout->size;
    if (layout->form == LAYOUT_VECTOR || layout->form == LAYOUT_ARRAY)
        return offset >= layout->count * table->layouts.at[layout->element].size ||
               is_padding(table, layout->element, offset);
    EACH_IN (member, layout->members) {
        long long inside = offset - member->offset;
        if (inside >= 0 && inside < table->layouts.at[member->layout].size &&
            !is_padding(table, member->layout, inside))
            return false;
    }
    return layout->members.count > 0;
}

/* Bytes between sub-buffers are not the launch's, and another queue may be writing them. */
const char *difference_find(struct difference *difference, const struct replay *replay,
                            enum writability least, struct copies *first, struct copies *second)
{
    *difference = (struct difference){0};
    for (cl_uint i = 0; !difference->count && i < replay->memory.argument_count; i++) {
        const struct placement *argument = &replay->memory.arguments[i];
        if (!argument->piece || argument->piece->writability < least)
            continue;
        cl_int status = CL_SUCCESS;
        const unsigned char *left = copies_read(first, argument, &status);
        const unsigned char *right = left ? copies_read(second, argument, &status) : NULL;
        if (!right)
            return classert_error_name(status);
        unsigned layout = replay->plan->entry->parameters.at[i].layout;
        for (size_t at = memcmp(left, right, argument->size) ? argument->size : 0; at--;)
            if (left[at] != right[at] && !is_padding(replay->twin->table, layout, (long long)at))
                *difference =
                    (struct difference){difference->count + 1, i, at, left[at], right[at]};
    }
    return NULL;
}
