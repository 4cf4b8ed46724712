/* Which bytes of a value or a vector an access is really about. */
#ifndef CLASSERT_INSTRUMENT_CHECKS_RACE_BYTES_H
#define CLASSERT_INSTRUMENT_CHECKS_RACE_BYTES_H

#include "instrument/model/tree.h"

enum { MOST_LANES = 16 };

/* The lanes of a vector that an lvalue such as v.xy, v.hi.x or v[i] names. */
struct vector_part {
    int count; /* 0 if the lvalue is no part of a vector */
    int at[MOST_LANES];
    struct node *index; /* to add to the one lane, or NULL */
    long long bytes;    /* of each */
};

struct vector_part vector_part_of(const struct program *program, struct node *lvalue);

/* A bit for each of a type's first 64 bytes that is part of its value, and no padding. All bits are
 * set only if it has no padding anywhere. */
uint64_t meaningful_bytes(const struct type *type);

#endif
