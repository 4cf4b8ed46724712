#include "report/memory.h"

#include "report/values.h"
#include "sites/layout.h"

#include <string.h>

/* No object lies in the first page, so an address there is NULL plus an offset. */
enum { FIRST_PAGE = 4096 };

struct bad_access {
    const char *expression;
    const struct object_entry *object; /* NULL if it is not known */
    uint32_t id;
    long long offset;               /* an index, if the id has CLASSERT_BY_INDEX */
    unsigned long long bytes, size; /* of the access, and of the object */
};

static const char *plural(unsigned long long count)
{
    return count == 1 ? "" : "s";
}

static void note_object(struct fault *fault, const struct bad_access *access,
                        unsigned long long element)
{
    const struct object_entry *object = access->object;
    unsigned long long size = access->size;
    if (size && size < element)
        fault_note(fault, "%s is %s: %llu byte%s, less than one %s", object->name, object->role,
                   size, plural(size), object->element);
    else
        fault_note(fault, "%s is %s: %llu x %s (%llu byte%s)", object->name, object->role,
                   size / element, object->element, size, plural(size));
}

static void explain_in_object(struct fault *fault, const struct bad_access *access,
                              const char *heading)
{
    const char *name = access->object->name;
    long long element = access->object->element_size, offset = access->offset;
    element += !element; /* an empty struct has no size */
    bool by_index = access->id & CLASSERT_BY_INDEX;
    bool one_element = (long long)access->bytes == element;
    long long index = by_index ? offset : offset / element;
    bool has_index = by_index ? one_element : offset % element == 0;
    bool has_offset = !by_index || !__builtin_mul_overflow(offset, access->bytes, &offset);
    if (has_index)
        fault_say(fault, "%s: %s[%lld]", heading, name, index);
    else if (has_offset)
        fault_say(fault, "%s: %s at byte offset %lld", heading, name, offset);
    else
        fault_say(fault, "%s: %s at index %lld", heading, name, index);
    note_object(fault, access, (unsigned long long)element);
    size_t length = strlen(name);
    bool is_obvious = has_index && one_element && !strncmp(access->expression, name, length) &&
                      access->expression[length] == '[';
    if (!is_obvious && !by_index)
        fault_note(fault, "%s touches %llu byte%s at byte offset %lld", access->expression,
                   access->bytes, plural(access->bytes), offset);
    fault->object.name = fault_text(fault, "%s", name);
    fault->object.is_argument = !strncmp(access->object->role, "argument ", strlen("argument "));
    fault->object.bytes = access->size;
    fault->object.has_index = has_index;
    fault->object.index = index;
    fault->object.has_offset = has_offset;
    fault->object.offset = offset;
}

static bool is_through_null(const struct bad_access *access)
{
    uint32_t number = access->id & CLASSERT_NUMBER_MASK;
    /* A pointer whose object is not known is tested only for NULL and for its alignment. */
    return access->id & CLASSERT_NULL_ARGUMENT || number == CLASSERT_NULL ||
           (number == CLASSERT_UNKNOWN &&
            !(access->id & (CLASSERT_MISALIGNED | CLASSERT_BY_INDEX))) ||
           (number == CLASSERT_STRAY && (uint64_t)access->offset < FIRST_PAGE);
}

static const char *heading_of(struct fault *fault, uint32_t id)
{
    if (fault->kind == KIND_ACCESS)
        return id & CLASSERT_NO_WRITE ? "write to a read-only buffer"
                                      : "read of a write-only buffer";
    return fault_text(fault, "%s %s", id & CLASSERT_MISALIGNED ? "misaligned" : "out-of-bounds",
                      access_name(fault->access));
}

static void list_operands(struct fault *fault, const struct record *record)
{
    const struct site *site = record->site;
    if (site->operands.count && site->operands.count <= CLASSERT_MOST_OPERANDS &&
        record->values[CLASSERT_HAS_OPERANDS])
        values_list(
            fault,
            &(struct site){.values = {.at = site->operands.at, .count = site->operands.count}},
            record->values + CLASSERT_OPERANDS);
}

void explain_memory(struct fault *fault, const struct record *record)
{
    const uint64_t *values = record->values;
    uint32_t id = (uint32_t)values[CLASSERT_OBJECT_ID], number = id & CLASSERT_NUMBER_MASK;
    uint32_t entry = number - CLASSERT_FIRST_OBJECT;
    const struct bad_access access = {
        .expression = record->site->message,
        .object = entry < record->table->objects.count ? &record->table->objects.at[entry] : NULL,
        .id = id,
        .offset = (long long)values[CLASSERT_OFFSET],
        .bytes = values[CLASSERT_OBJECT_ID] >> 32,
        .size = values[CLASSERT_OBJECT_SIZE]};
    list_operands(fault, record);
    if (is_through_null(&access)) {
        fault_say(fault, "%s through NULL: %s", access_name(fault->access), access.expression);
        if (access.object)
            fault_note(fault, "%s is %s, and it is NULL", access.object->name, access.object->role);
    } else if (access.object) {
        explain_in_object(fault, &access, heading_of(fault, id));
    } else {
        fault_say(fault, "%s: %s", heading_of(fault, id), access.expression);
        if (number == CLASSERT_STRAY)
            fault_note(fault, "the address is in none of the kernel's buffers");
    }
    if (fault->kind == KIND_ACCESS)
        fault_note(fault, "the host created it with %s",
                   id & CLASSERT_NO_WRITE ? "CL_MEM_READ_ONLY" : "CL_MEM_WRITE_ONLY");
}
