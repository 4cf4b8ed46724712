/* A pointer's origin is the buffer, array or variable that it was made from, and its accesses are
 * checked against that object. In the twin, each pointer variable and parameter has a companion: a
 * second variable that holds the object's address and size. */
#ifndef CLASSERT_INSTRUMENT_ANALYSIS_ORIGIN_H
#define CLASSERT_INSTRUMENT_ANALYSIS_ORIGIN_H

#include "instrument/model/tree.h"

struct origin {
    enum {
        FROM_UNKNOWN, /* memory that work-items share, or most integers */
        FROM_TEMPORARY,
        FROM_NULL,
        FROM_COMPANION,
        FROM_VARIABLE, /* the address of `variable` */
        /* The rest are known only once `node` has been evaluated. */
        FROM_PART, /* `array`, inside a larger object */
        FROM_CHOICE,
        FROM_COMMA,
        FROM_ASSIGNMENT,
        FROM_CALL,
        FROM_KEPT, /* `node` reads or updates a pointer that is kept in private memory */
    } kind;
    struct node *node, *array;
    struct variable *variable;
};

/* The origin of a pointer expression. Casts and arithmetic do not change it. */
struct origin origin_of(struct node *pointer);

/* For a FROM_PART, the origin of the larger object. */
struct origin origin_around(struct origin part);

bool has_companion(const struct variable *variable);

/* How much of a struct or array has its pointers followed. That takes five times the room, in every
 * work-item. */
enum { MOST_BYTES_FOLLOWED = 512 };

/* Whether a variable has pointers in it that have no companion: it is a private struct or array, or
 * a pointer whose own address is taken. writer/kept.h says how those are followed. */
bool keeps_pointers(const struct variable *variable);

/* Whether an lvalue has pointers in it, and may be in such a variable. */
bool may_be_kept(struct node *lvalue);

/* True also for FROM_KEPT, since only the device can tell whether that pointer was followed. */
bool origin_may_be_unknown(struct origin origin);

/* The one pointer that an integer was made from, as when an address is rounded up; or NULL. */
struct node *address_source(struct node *integer);

#endif
