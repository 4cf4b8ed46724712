/* NumPy's .npy files, as the contents of buffers. */
#ifndef CLASSERT_DATA_NPY_H
#define CLASSERT_DATA_NPY_H

#include "data/element.h"

#define NPY_MAGIC "\x93NUMPY"

/* How the name of an anonymous member's field starts. */
#define NPY_ANONYMOUS "member "

struct bytes {
    unsigned char *at;
    size_t size;
};

/* A vector's lanes become the last axis, and a struct becomes a structured type. Bytes that are no
 * whole number of elements are saved with no type. Leaves the cause of a failure in errno. */
bool npy_write(int descriptor, struct element element, struct bytes contents);

/* Converts a file's values to elements, which go into the pool. Returns NULL, or what is wrong with
 * the file, as the rest of a sentence that starts with its name. */
const char *npy_read(struct bytes file, struct element element, struct pool *pool,
                     struct bytes *contents);

#endif
