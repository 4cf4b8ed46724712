#include "base/schema.h"

#include "base/pool.h"
#include "base/text.h"

#include <stdatomic.h>
#include <stdint.h>
#include <string.h>

const struct schema schema_bool = {.shape = SCHEMA_BOOL, .size = sizeof(bool)},
                    schema_int32 = {.shape = SCHEMA_INTEGER, .size = sizeof(int32_t)},
                    schema_int64 = {.shape = SCHEMA_INTEGER, .size = sizeof(int64_t)},
                    schema_text = {.shape = SCHEMA_TEXT, .size = sizeof(char *)};

typedef ARRAY(char) any_array;

/* What schema_read returns is `value`. */
struct document {
    atomic_uint references;
    struct pool pool;
    max_align_t value[];
};

static json_t *encode(const struct schema *schema, const char *value);

static bool is_zero(const char *value, size_t size)
{
    return !*value && !memcmp(value, value + 1, size - 1);
}

/* Takes over the container, and returns it if every member could be added. */
static json_t *if_whole(json_t *container, bool whole)
{
    if (!whole)
        json_decref(container);
    return whole ? container : NULL;
}

static json_t *encode_fields(const struct schema *schema, const char *value)
{
    json_t *json = schema->shape == SCHEMA_ROW ? json_array() : json_object();
    bool whole = true;
    for (const struct field *field = schema->fields; whole && field->name; field++) {
        const char *member = value + field->offset;
        if (schema->shape == SCHEMA_ROW)
            whole = !json_array_append_new(json, encode(field->schema, member));
        else if (!is_zero(member, field->schema->size))
            whole = !json_object_set_new_nocheck(json, field->name, encode(field->schema, member));
    }
    return if_whole(json, whole);
}

static json_t *encode_elements(const struct schema *element, const char *value)
{
    any_array array;
    memcpy(&array, value, sizeof array);
    json_t *json = json_array();
    bool whole = true;
    for (size_t i = 0; whole && i < array.count; i++)
        whole = !json_array_append_new(json, encode(element, array.at + i * element->size));
    return if_whole(json, whole);
}

static json_t *encode(const struct schema *schema, const char *value)
{
    const char *target;
    switch (schema->shape) {
    case SCHEMA_BOOL:
        return json_boolean(*value);
    case SCHEMA_INTEGER:
        return json_integer(schema->size == sizeof(int32_t) ? *(const int32_t *)value
                                                            : *(const int64_t *)value);
    case SCHEMA_TEXT:
    case SCHEMA_POINTER:
        memcpy(&target, value, sizeof target);
        return !target           ? json_null()
               : schema->element ? encode(schema->element, target)
                                 : text_pack(target, strlen(target));
    case SCHEMA_ARRAY:
        return encode_elements(schema->element, value);
    default:
        return encode_fields(schema, value);
    }
}

char *schema_write(const struct schema *schema, const void *value)
{
    json_t *json = encode(schema, value);
    char *text = json ? json_dumps(json, JSON_COMPACT) : NULL;
    json_decref(json);
    return text;
}

static bool decode(struct pool *pool, const struct schema *schema, const json_t *json, char *value);

static bool decode_fields(struct pool *pool, const struct schema *schema, const json_t *json,
                          char *value)
{
    bool is_row = schema->shape == SCHEMA_ROW;
    bool whole = is_row ? json_is_array(json) : json_is_object(json);
    for (const struct field *field = schema->fields; whole && field->name; field++)
        whole = decode(pool, field->schema,
                       is_row ? json_array_get(json, (size_t)(field - schema->fields))
                              : json_object_get(json, field->name),
                       value + field->offset);
    return whole;
}

static bool decode_elements(struct pool *pool, const struct schema *element, const json_t *json,
                            char *value)
{
    any_array array = {.count = json_array_size(json)};
    array.at = pool_new(pool, array.count * element->size);
    bool whole = array.at && json_is_array(json);
    for (size_t i = 0; whole && i < array.count; i++)
        whole = decode(pool, element, json_array_get(json, i), array.at + i * element->size);
    memcpy(value, &array, sizeof array);
    return whole;
}

/* `value` is zeroed, which is all that an absent member needs. */
static bool decode(struct pool *pool, const struct schema *schema, const json_t *json, char *value)
{
    char *target;
    if (!json || json_is_null(json))
        return true;
    switch (schema->shape) {
    case SCHEMA_BOOL:
        *(bool *)value = json_is_true(json);
        return json_is_boolean(json);
    case SCHEMA_INTEGER:
        if (schema->size == sizeof(int32_t))
            *(int32_t *)value = (int32_t)json_integer_value(json);
        else
            *(int64_t *)value = json_integer_value(json);
        return json_is_integer(json);
    case SCHEMA_TEXT:
        target = pool_adopt(pool, text_unpack(json, NULL));
        memcpy(value, &target, sizeof target);
        return target && json_is_string(json);
    case SCHEMA_POINTER:
        target = pool_new(pool, schema->element->size);
        memcpy(value, &target, sizeof target);
        return target && decode(pool, schema->element, json, target);
    case SCHEMA_ARRAY:
        return decode_elements(pool, schema->element, json, value);
    default:
        return decode_fields(pool, schema, json, value);
    }
}

static struct document *document_of(void *value)
{
    return (struct document *)((char *)value - offsetof(struct document, value));
}

void *schema_new(size_t size)
{
    struct pool pool = {0};
    struct document *document = pool_new(&pool, sizeof *document + size);
    if (!document)
        return NULL;
    document->references = 1;
    document->pool = pool;
    return document->value;
}

void *schema_read(const struct schema *schema, const char *text, size_t size)
{
    json_t *json = json_loadb(text, size, JSON_ALLOW_NUL, NULL);
    void *value = json ? schema_new(schema->size) : NULL;
    bool whole = value && decode(&document_of(value)->pool, schema, json, value);
    json_decref(json);
    if (whole)
        return value;
    schema_drop(value);
    return NULL;
}

void *schema_hold(void *value)
{
    if (value)
        document_of(value)->references++;
    return value;
}

void schema_drop(void *value)
{
    if (value && !--document_of(value)->references)
        pool_free(&document_of(value)->pool);
}
