#include "instrument/checks/race/bytes.h"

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
