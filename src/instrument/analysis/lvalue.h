/* An lvalue is a root and a path. In p[i].rows[j].x the root is the element p[i], which must lie in
 * p's object, and the path has one step with bounds of its own, [j]. */
#ifndef CLASSERT_INSTRUMENT_ANALYSIS_LVALUE_H
#define CLASSERT_INSTRUMENT_ANALYSIS_LVALUE_H

#include "instrument/model/tree.h"

struct path {
    struct node *pointer, *index; /* the root is pointer[index]; either may be NULL */
    struct variable *variable;    /* the root, if the root is a variable */
    struct node *temporary;       /* the root, if the root is a value that has no address */
    struct list steps;            /* subscripts of arrays and vectors, outermost first */
    struct node *whole;           /* what is loaded or stored; NULL for the root itself */
    long long bytes, alignment; /* of what is loaded or stored; a lane counts as its whole vector */
    long long pointer_alignment; /* of what the pointer leads to */
};

bool is_lvalue(const struct node *node);

/* Whether an lvalue of array type is an object with bounds of its own. Programs run past these on
 * purpose, so they are not: the first row t[0], a last member declared [1] or [], and a member of a
 * union. */
bool array_is_bounded(const struct node *array);

/* The array or vector that a step indexes. */
struct node *step_base(const struct node *step);

struct path path_of(struct node *lvalue);

enum { MOST_LANES = 16 };

/* The lanes of a vector that an lvalue such as v.xy, v.hi.x or v[i] names. */
struct lanes {
    int count;           /* 0 if the lvalue is no part of a vector */
    int at[MOST_LANES];  /* past the vector's end for the fourth place of three lanes */
    struct node *index;  /* an index to add to the single lane in `at`, or NULL */
    long long bytes;     /* of each */
    struct node *vector; /* the whole vector, or a pointer to the vector */
};

struct lanes lanes_of(const struct program *program, struct node *lvalue);

/* The name of the member or the lanes that end the node's text. */
const char *selector_of(const struct program *program, const struct node *node);

#endif
