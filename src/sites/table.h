/* The site table: all that the host needs to launch a twin and to read its records. It is JSON.
 *
 * A place is {file, line, source}. The file is "" in the program's own unnamed source.
 *
 *   sites      [{kind, place, function, message, words, ...}]; `words` counts its 64-bit values
 *                assert, nan, division, print: values [{name, type, lanes, seen}], pieces
 *                bounds, access: verb; an image has values instead
 *                a loop has the kind "loop"
 *   objects    [{name, role, element, element_size}]
 *   functions  [{name, calls: [{caller, first_path, place}]}]
 *   kernels    [{name, place, parameters: [{name, type, takes, size, integer}], protocol,
 *                unchecked, needs_twin, guards, terms}]
 *   problems   [{place, message}]: formats that are wrong
 *   proofs     how many guards a launch can prove away
 *   stateful   the program has variables that outlive a launch
 *   accesses   {checked, at_launch, proved, unknown}
 *
 * A value's type is one of the letters below. A piece of a message is a string, or
 * {format, value, bits} for one conversion. A guard is [proof, term, weight, role]; its proof and
 * term are -1 if no launch can prove it. */
#ifndef CLASSERT_SITES_TABLE_H
#define CLASSERT_SITES_TABLE_H

#include <jansson.h>
#include <stdbool.h>

enum value_type {
    VALUE_SIGNED = 'i',
    VALUE_UNSIGNED = 'u',
    VALUE_FLOAT = 'f',
    VALUE_DOUBLE = 'd',
    VALUE_POINTER = 'p',
};

/* What a kernel's parameter takes from the host. */
enum takes { TAKES_VALUE, TAKES_BUFFER, TAKES_LOCAL, TAKES_IMAGE, TAKES_SAMPLER, TAKES_OTHER };

enum { GUARD_PROOF, GUARD_TERM, GUARD_WEIGHT, GUARD_ROLE };

/* A kernel's terms are one flat array: op, n and three operands for each. */
enum { TERM_CELLS = 5 };

enum role {
    ROLE_SUPPRESSES, /* a failure gives zero or drops a write */
    ROLE_REPORTS,
    ROLE_PRINTS,
    ROLE_ENDS_LOOP, /* needed only beside a guard that suppresses */
};

/* A member that is absent reads as "", 0 or false. */
static inline const char *table_text(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

static inline json_int_t table_number(const json_t *object, const char *key)
{
    return json_integer_value(json_object_get(object, key));
}

static inline bool table_flag(const json_t *object, const char *key)
{
    return json_is_true(json_object_get(object, key));
}

static inline json_t *table_row(const json_t *object, const char *key, size_t index)
{
    return json_array_get(json_object_get(object, key), index);
}

static inline size_t table_count(const json_t *object, const char *key)
{
    return json_array_size(json_object_get(object, key));
}

static inline json_int_t table_cell(const json_t *array, size_t index)
{
    return json_integer_value(json_array_get(array, index));
}

#endif
