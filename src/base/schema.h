/* Structs as JSON text and back, for what crosses to another process or goes into the cache.
 *
 * A schema is a table that describes a C type. A member's name is its JSON key, so a misspelt one
 * does not compile. Members that are zero or NULL are left out of the text. Strings may hold any
 * bytes, whether or not they are UTF-8. */
#ifndef CLASSERT_BASE_SCHEMA_H
#define CLASSERT_BASE_SCHEMA_H

#include <stdbool.h>
#include <stddef.h>

#define ARRAY(type)   \
    struct {          \
        type *at;     \
        size_t count; \
    }

/* Points `item` at each element of an ARRAY in turn. */
#define EACH_IN(item, array)                                                                    \
    for (__typeof__(&*(array).at) item = (array).at; item && item < (array).at + (array).count; \
         item++)

struct schema {
    enum {
        SCHEMA_BOOL,
        SCHEMA_INTEGER, /* of 32 or 64 bits */
        SCHEMA_TEXT,    /* const char *, which may be NULL */
        SCHEMA_STRUCT,
        SCHEMA_ROW, /* a struct that is written without its keys, because there are very many */
        SCHEMA_POINTER,
        SCHEMA_ARRAY,
    } shape;
    size_t size;
    const struct schema *element; /* of a pointer or an array */
    const struct field *fields;   /* of a struct or a row; the last has no name */
};

struct field {
    const char *name;
    size_t offset;
    const struct schema *schema;
};

extern const struct schema schema_bool, schema_int32, schema_int64, schema_text;

/* clang-format off */
#define STRUCT_SCHEMA(type, ...) \
    {SCHEMA_STRUCT, sizeof(type), NULL, (const struct field[]){__VA_ARGS__, {0}}}
#define ROW_SCHEMA(type, ...) \
    {SCHEMA_ROW, sizeof(type), NULL, (const struct field[]){__VA_ARGS__, {0}}}
#define POINTER_TO(schema_) \
    ((const struct schema){SCHEMA_POINTER, sizeof(void *), &(schema_), NULL})
#define ARRAY_OF(schema_) \
    ((const struct schema){SCHEMA_ARRAY, sizeof(void *) + sizeof(size_t), &(schema_), NULL})

/* A member that has a schema of its own, and one that is a bool, an integer or a string. */
#define NESTED(type, member, schema_) {#member, offsetof(type, member), &(schema_)}
#define FIELD(type, member)                                                        \
    {#member, offsetof(type, member),                                              \
     _Generic(((type *)0)->member, bool: &schema_bool, const char *: &schema_text, \
              int: &schema_int32, unsigned: &schema_int32, long: &schema_int64,    \
              unsigned long: &schema_int64, long long: &schema_int64)}
/* clang-format on */

/* Returns the text, to free, or NULL for lack of memory. */
char *schema_write(const struct schema *schema, const void *value);

/* Returns NULL if the text is not JSON of this shape, or for lack of memory. The value and all that
 * it points to are freed together, when the last reference to it is dropped. */
void *schema_read(const struct schema *schema, const char *text, size_t size);

/* A zeroed value of this size, which is held and dropped as those are. NULL for lack of memory. */
void *schema_new(size_t size);

/* These take what schema_read returned, or NULL, from any thread. */
void *schema_hold(void *value);
void schema_drop(void *value);

#endif
