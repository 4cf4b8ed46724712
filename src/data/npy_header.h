/* The header of a .npy file: a Python dictionary that gives the array's type and shape. */
#ifndef CLASSERT_DATA_NPY_HEADER_H
#define CLASSERT_DATA_NPY_HEADER_H

#include "data/npy.h"

enum { NPY_MOST_AXES = 32 };

#define NPY_TOO_LARGE "is too large for the memory"

struct npy_shape {
    size_t axes, lengths[NPY_MOST_AXES];
    size_t count; /* the product of the lengths */
};

/* One number in an item of the array. */
struct npy_field {
    struct leaf leaf;
    bool big_endian;
    const char *name; /* the path to the number, such as ".at.x", without any index */
};

struct npy_header {
    ARRAY(struct npy_field) fields; /* none for bytes that have no type */
    bool structured, fortran_order;
    size_t item_size;
    struct npy_shape shape;
    struct bytes data; /* all of the items */
};

/* Returns NULL, or what is wrong, as npy_read does. */
const char *npy_read_header(struct bytes file, struct pool *pool, struct npy_header *header);

#endif
