/* A value as a row of scalars: the lanes of a vector, or the members of a struct, without padding.
 */
#ifndef CLASSERT_INSTRUMENT_CHECKS_UNINIT_SCALARS_H
#define CLASSERT_INSTRUMENT_CHECKS_UNINIT_SCALARS_H

#include "instrument/analysis/lvalue.h"

struct scalar {
    long long offset, size; /* in bytes; the size is 0 for the fourth place of three lanes */
};
typedef ARRAY(struct scalar) scalar_array;

/* A union has none, and neither has a struct with very many: their copies count as written. */
scalar_array scalars_of(const struct type *type);

/* How a variable of some type is divided into cells. */
struct cell_layout {
    int shift; /* a cell stands for 1 << shift bytes, the size of the smallest scalar */
    /* Of every `period` cells, those with a bit in `mask` are no padding, and start unwritten. */
    int period;
    uint64_t mask;
};

struct cell_layout cell_layout_of(const struct type *type);

/* Where an lvalue lies from the start of its root: at `offset`, and further by each subscript. */
struct position {
    struct path path;
    bool known;
    long long offset;
    struct list subscripts; /* those whose index is no literal */
    scalar_array scalars;   /* from there */
    long long bytes;        /* all that a store fills, or 0 if it fills only those scalars */
};

struct position position_of(const struct program *program, struct node *lvalue);

#endif
