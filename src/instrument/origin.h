/* Where a pointer comes from. Bounds follow the pointer: each pointer variable and parameter has a
 * companion, which holds the object that its value came from. */
#ifndef CLASSERT_INSTRUMENT_ORIGIN_H
#define CLASSERT_INSTRUMENT_ORIGIN_H

#include "instrument/tree.h"

struct origin {
    enum {
        FROM_UNKNOWN, /* memory, an integer, or a variable whose address is taken */
        FROM_TEMPORARY,
        FROM_NULL,
        FROM_COMPANION,
        FROM_VARIABLE, /* its address */
        /* The rest are known only once `node` has been evaluated. */
        FROM_PART, /* `array`, inside a larger object */
        FROM_CHOICE,
        FROM_COMMA,
        FROM_ASSIGNMENT,
        FROM_CALL,
    } kind;
    struct node *node, *array;
    struct variable *variable;
};

/* Looks through casts and arithmetic. */
struct origin origin_of(struct node *pointer);

/* The origin of what lies around a FROM_PART. */
struct origin origin_around(struct origin part);

bool has_companion(const struct variable *variable);

bool origin_may_be_unknown(struct origin origin);

/* Finds the variables that may hold a pointer of unknown origin, and whether the program may have
 * pointers to what is not among a kernel's arguments. */
void origins_trace(struct program *program);

#endif
