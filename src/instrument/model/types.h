/* What the checks need to know of a type. */
#ifndef CLASSERT_INSTRUMENT_MODEL_TYPES_H
#define CLASSERT_INSTRUMENT_MODEL_TYPES_H

#include "instrument/model/arena.h"

#include <clang-c/Index.h>
#include <stdbool.h>

enum category {
    TYPE_OTHER,
    TYPE_VOID,
    TYPE_INTEGER, /* TYPE_INTEGER and TYPE_FLOAT include vectors */
    TYPE_FLOAT,
    TYPE_POINTER,
    TYPE_ARRAY,
    TYPE_STRUCT,
    TYPE_UNION,
    TYPE_EVENT,
    TYPE_SAMPLER,
    TYPE_IMAGE,
};

/* Numbered as libclang has them. */
enum space { SPACE_NONE, SPACE_GLOBAL, SPACE_LOCAL, SPACE_CONSTANT, SPACE_PRIVATE, SPACE_GENERIC };

struct type {
    enum category category;
    enum space space;
    int lanes, bits; /* bits of one lane; 1 for bool */
    bool is_signed, is_const, is_volatile;
    long long size, alignment, count; /* negative where there is none */
    const struct type *element;       /* of a pointer, array or vector */
    const char *name;                 /* how OpenCL C spells a number, such as "float4" */
    CXType source;
};

const struct type *type_from(CXType source);
const struct type *type_pointer_to(const struct type *element, enum space space);

struct member {
    const char *name;
    const struct type *type;
    long long offset; /* in bytes */
};

/* The members of a struct or a union, each a struct member. */
struct list type_members(const struct type *type);

/* The offset at which the last pointer in a value of this type ends, or 0 if it has none. */
long long type_pointers_end(const struct type *type);

/* A type's name as the user wrote it. Without qualifiers, or with those that a parameter shows. */
const char *type_bare_name(const struct type *type);
const char *type_full_name(const struct type *type);

/* Without qualifiers and typedefs, so that two names of one type give the same. */
const char *type_plain_name(const struct type *type);

static inline bool space_may_be_local(enum space space)
{
    return space == SPACE_LOCAL || space == SPACE_GENERIC;
}

static inline bool type_is_number(const struct type *type)
{
    return type->category == TYPE_INTEGER || type->category == TYPE_FLOAT;
}

static inline bool type_is_vector(const struct type *type)
{
    return type->lanes > 1;
}

/* An integer, or a vector of them, that proof/range.h can hold. A long long is too wide. */
static inline bool type_has_range(const struct type *type)
{
    return type->category == TYPE_INTEGER && type->bits <= 64;
}

static inline bool type_is_scalar_integer(const struct type *type)
{
    return type_has_range(type) && type->lanes == 1;
}

static inline bool type_is_record(const struct type *type)
{
    return type->category == TYPE_STRUCT || type->category == TYPE_UNION;
}

/* What an array of any number of dimensions is made of. Any other type is its own item. */
static inline const struct type *type_item(const struct type *type)
{
    while (type->category == TYPE_ARRAY)
        type = type->element;
    return type;
}

static inline bool type_is_pointer(const struct type *type)
{
    return type->category == TYPE_POINTER;
}

/* Such a type as proof/range.h has it. */
static inline int type_code(const struct type *type)
{
    return type->is_signed ? -type->bits : type->bits;
}

/* Takes over a string from libclang. */
const char *clang_text(CXString string);

#endif
