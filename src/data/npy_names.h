/* Matches the fields of a structured array with a struct's members, by their names. */
#ifndef CLASSERT_DATA_NPY_NAMES_H
#define CLASSERT_DATA_NPY_NAMES_H

#include "data/npy_header.h"

/* Puts the header's fields into the order of the element's leaves, and drops the others. *extra
 * becomes the name of one that was dropped and is not named like padding, or NULL. If no field is
 * named like a member, as with NumPy's own f0 and f1, the fields stay as they are.
 *
 * Returns NULL, or what is wrong, as npy_read does. */
const char *npy_order_fields(struct npy_header *header, struct element element, struct pool *pool,
                             const char **extra);

#endif
