/* The words by which tests describe images and samplers. */
#ifndef CLASSERT_DATA_IMAGES_H
#define CLASSERT_DATA_IMAGES_H

#include "data/number.h"

#include <CL/cl.h>

/* A table of these ends with a NULL name. */
struct constant {
    const char *name;
    cl_uint value;
    unsigned count;             /* an image's sizes, or an order's channels */
    struct number_type channel; /* of a channel type; for a packed one, of a whole pixel */
};

extern const struct constant image_types[], channel_orders[], channel_types[];
extern const struct constant addressing_modes[], filter_modes[];

/* These return NULL if the table has no such row. A name may be in either case. */
const struct constant *constant_named(const struct constant *table, const char *name);
const struct constant *constant_valued(const struct constant *table, cl_uint value);

#endif
