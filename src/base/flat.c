/* A block has the value, then each pointer's target in the order of one walk, and last a digest of
 * the layout. A pointer in it says only whether it is NULL, since the same walk finds its target.
 */
#include "base/flat.h"

#include <stdalign.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <uthash.h>

struct walk {
    enum { MEASURING, WRITING, READING } purpose;
    char *block;
    size_t used, size;
};

static unsigned digest_add(unsigned digest, const char *name, size_t number, unsigned inner)
{
    char text[128];
    snprintf(text, sizeof text, "%u %zu %u %s", digest, number, inner, name);
    HASH_VALUE(text, strlen(text), digest);
    return digest;
}

static unsigned digest_of(const struct schema *schema)
{
    unsigned digest = digest_add(schema->shape, "", schema->size,
                                 schema->element ? digest_of(schema->element) : 0);
    for (const struct field *field = schema->fields; field && field->name; field++)
        digest = digest_add(digest, field->name, field->offset, digest_of(field->schema));
    return digest;
}

static bool walk_into(struct walk *walk, const struct schema *schema, char *value);

/* Gives the target of the pointer at `value` its place in the block. With no `element`, the target
 * is a string. */
static bool place(struct walk *walk, const struct schema *element, size_t count, char *value)
{
    char *target;
    memcpy(&target, value, sizeof target);
    if (!target)
        return true;
    const size_t start =
                     element ? (walk->used + alignof(int64_t) - 1) & -alignof(int64_t) : walk->used,
                 each = element ? element->size : 1;
    if (start > walk->size)
        return false;
    if (walk->purpose == READING)
        target = walk->block + start;
    if (!element)
        count =
            (walk->purpose == READING ? strnlen(target, walk->size - start) : strlen(target)) + 1;
    if (count > (walk->size - start) / each)
        return false;
    walk->used = start + count * each;
    if (walk->purpose == WRITING)
        target = memcpy(walk->block + start, target, count * each);
    if (walk->purpose != MEASURING)
        memcpy(value, &target, sizeof target);
    bool is_whole = true;
    for (size_t i = 0; is_whole && element && i < count; i++)
        is_whole = walk_into(walk, element, target + i * each);
    return is_whole;
}

static bool walk_into(struct walk *walk, const struct schema *schema, char *value)
{
    ARRAY(char) array;
    switch (schema->shape) {
    case SCHEMA_TEXT:
    case SCHEMA_POINTER:
        return place(walk, schema->element, 1, value);
    case SCHEMA_ARRAY:
        memcpy(&array, value, sizeof array);
        return place(walk, schema->element, array.count, value);
    default:
        for (const struct field *field = schema->fields; field && field->name; field++)
            if (!walk_into(walk, field->schema, value + field->offset))
                return false;
        return true;
    }
}

void *flat_write(const struct schema *schema, const void *value, size_t *size)
{
    const unsigned digest = digest_of(schema);
    struct walk walk = {MEASURING, .size = SIZE_MAX};
    place(&walk, schema, 1, (char *)&value);
    *size = walk.used + sizeof digest;
    walk = (struct walk){WRITING, calloc(1, *size), .size = walk.used};
    if (walk.block) {
        place(&walk, schema, 1, (char *)&value);
        memcpy(walk.block + walk.used, &digest, sizeof digest);
    }
    return walk.block;
}

void *flat_read(const struct schema *schema, const void *block, size_t size)
{
    const unsigned digest = digest_of(schema);
    if (size < sizeof digest)
        return NULL;
    size -= sizeof digest;
    void *value =
        memcmp((const char *)block + size, &digest, sizeof digest) ? NULL : schema_new(size);
    if (!value)
        return NULL;
    struct walk walk = {READING, memcpy(value, block, size), .size = size};
    if (place(&walk, schema, 1, (char *)&value) && walk.used == size)
        return value;
    schema_drop(walk.block);
    return NULL;
}
