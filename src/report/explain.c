#include "report/explain.h"

#include "report/record.h"
#include "report/values.h"
#include "sites/layout.h"
#include "sites/table.h"

#include <stdlib.h>
#include <string.h>

struct touch {
    const char *verb, *expression;
    const json_t *object;
    uint32_t id;
    long long offset; /* or an index */
    unsigned long long bytes, size;
};

static const char *plural(unsigned long long count)
{
    return count == 1 ? "" : "s";
}

static void explain_object(json_t *record, const struct touch *touch, const char *heading)
{
    const char *name = table_text(touch->object, "name");
    long long element = table_number(touch->object, "element_size"), offset = touch->offset;
    element += !element; /* an empty struct has no size */
    long long index = offset / element;
    bool by_index = touch->id & CLASSERT_BY_INDEX, whole = offset % element == 0;
    bool has_offset = !by_index || !__builtin_mul_overflow(offset, touch->bytes, &offset);
    if (by_index) {
        index = touch->offset;
        whole = (long long)touch->bytes == element;
    }
    if (whole)
        record_say(record, "%s: %s[%lld]", heading, name, index);
    else if (has_offset)
        record_say(record, "%s: %s at byte offset %lld", heading, name, offset);
    else
        record_say(record, "%s: %s at index %lld", heading, name, index);
    const char *role = table_text(touch->object, "role"),
               *type = table_text(touch->object, "element");
    if (touch->size && touch->size < (unsigned long long)element)
        record_note(record, "%s is %s: %llu byte%s, less than one %s", name, role, touch->size,
                    plural(touch->size), type);
    else
        record_note(record, "%s is %s: %llu x %s (%llu byte%s)", name, role,
                    touch->size / (unsigned long long)element, type, touch->size,
                    plural(touch->size));
    size_t length = strlen(name);
    bool plain = whole && (long long)touch->bytes == element &&
                 !strncmp(touch->expression, name, length) && touch->expression[length] == '[';
    if (!plain && !by_index)
        record_note(record, "%s touches %llu byte%s at byte offset %lld", touch->expression,
                    touch->bytes, plural(touch->bytes), offset);
    json_object_set_new(record, "object", json_string(name));
    record_set_number(record, "object_bytes", touch->size);
    if (whole)
        json_object_set_new(record, "index", json_integer(index));
    if (has_offset)
        json_object_set_new(record, "offset", json_integer(offset));
}

static void explain_touch(json_t *record, const json_t *table, const json_t *site,
                          const uint64_t *words)
{
    uint32_t id = (uint32_t)words[CLASSERT_OBJECT_ID], number = id & CLASSERT_NUMBER_MASK;
    struct touch touch = {table_text(site, "verb"),
                          table_text(site, "message"),
                          table_row(table, "objects", number - CLASSERT_FIRST_OBJECT),
                          id,
                          (long long)words[CLASSERT_OFFSET],
                          words[CLASSERT_OBJECT_ID] >> 32,
                          words[CLASSERT_OBJECT_SIZE]};
    bool access = kind_named(table_text(site, "kind")) == KIND_ACCESS;
    char heading[64];
    if (access)
        strcpy(heading, id & CLASSERT_NO_WRITE ? "write to a read-only buffer"
                                               : "read of a write-only buffer");
    else
        snprintf(heading, sizeof heading, "%s %s",
                 id & CLASSERT_MISALIGNED ? "misaligned" : "out-of-bounds", touch.verb);
    bool near_zero =
        number == CLASSERT_UNKNOWN && !(id & (CLASSERT_MISALIGNED | CLASSERT_BY_INDEX));
    if (id & CLASSERT_NULL_ARGUMENT || number == CLASSERT_NULL || near_zero ||
        (number == CLASSERT_STRAY && words[CLASSERT_OFFSET] < 4096)) {
        record_say(record, "%s through NULL: %s", touch.verb, touch.expression);
        if (touch.object)
            record_note(record, "%s is %s, and it is NULL", table_text(touch.object, "name"),
                        table_text(touch.object, "role"));
    } else if (touch.object) {
        explain_object(record, &touch, heading);
    } else {
        record_say(record, "%s: %s", heading, touch.expression);
        if (number == CLASSERT_STRAY)
            record_note(record, "the address is in none of the kernel's buffers");
    }
    if (access)
        record_note(record, "the host created it with %s",
                    id & CLASSERT_NO_WRITE ? "CL_MEM_READ_ONLY" : "CL_MEM_WRITE_ONLY");
}

void explain(json_t *record, const json_t *table, const json_t *site, const uint64_t *words)
{
    const char *text = table_text(site, "message");
    enum kind kind = kind_named(table_text(site, "kind"));
    if (!json_object_get(site, "values")) {
        explain_touch(record, table, site, words);
        return;
    }
    if (kind != KIND_PRINT)
        json_object_set_new(record, "values", values_named(site, words));
    if (kind == KIND_BOUNDS) {
        record_say(record, "out-of-bounds %s of the image %s", table_text(site, "verb"), text);
    } else if (kind == KIND_DIVISION) {
        record_say(record, "%s: %s",
                   values_last_has_zero(site, words) ? "division by zero" : "division overflows",
                   text);
    } else if (kind == KIND_NAN) {
        record_say(record, "%s from finite operands: %s",
                   values_last_has_nan(site, words) ? "NaN" : "infinity", text);
    } else {
        char *message = values_message(site, words);
        if (message)
            record_say(record, "%s%s%s", text, *text && *message ? ": " : "", message);
        free(message);
    }
}
