/* A pointer's origin is the buffer, array or variable that it was made from, and its accesses are
 * checked against that object. In the twin, each pointer variable and parameter has a companion: a
 * second variable that holds the object's address and size. */
#ifndef CLASSERT_INSTRUMENT_ANALYSIS_ORIGIN_H
#define CLASSERT_INSTRUMENT_ANALYSIS_ORIGIN_H

#include "instrument/model/tree.h"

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

/* The origin of a pointer expression. Casts and arithmetic do not change it. */
struct origin origin_of(struct node *pointer);

/* For a FROM_PART, the origin of the larger object. */
struct origin origin_around(struct origin part);

bool has_companion(const struct variable *variable);

bool origin_may_be_unknown(struct origin origin);

/* Finds the variables that may hold a pointer of unknown origin, and whether the program may have
 * pointers to what is not among a kernel's arguments. */
void origins_trace(struct program *program);

#endif
