/* Compares two results of one launch, number by number. Padding is not compared.
 *
 * A floating-point number's error is measured against the larger of its own size and the root mean
 * square of its buffer, so a result that is near zero among larger ones may lose all its digits. */
#ifndef CLASSERT_DATA_DIFFERENCES_H
#define CLASSERT_DATA_DIFFERENCES_H

#include "data/element.h"

#include <stdint.h>

/* Two versions of one buffer. */
struct pair {
    struct element element;
    const unsigned char *here, *there;
    size_t size;
    size_t start; /* the bytes before this are not compared */

    const unsigned char *before; /* what both versions were made from, or NULL */
};

enum { USUAL_TOLERANCE = -1 };

/* What does not count as a difference. Zeroed, it asks for equal values, with all NaNs alike. */
struct leeway {
    bool needs_same_bits;
    double tolerance;     /* the largest error, or USUAL_TOLERANCE for that of each number's type */
    bool covers_integers; /* the tolerance holds for integers too */
    double integer_steps; /* by which any integer may be off */

    /* From differences_add_noise, or NULL. A number may be off by so many times its noise. */
    const double *noise;
    double noise_factor;
};

/* One number that differs. */
struct spot {
    size_t offset; /* in bytes */
    struct number_type type;
    double error; /* infinite if only one side is finite */
};

/* Where in a buffer the elements differ. Each cell counts those among `per_cell` in a row. */
enum { MOST_MAP_CELLS = 4096 };
struct difference_map {
    size_t elements, per_cell, cell_count;
    size_t width; /* the elements in a row, which the caller may set; or 0 */
    uint64_t cells[MOST_MAP_CELLS];
};

struct differences {
    size_t count; /* of the elements that differ; the rest is set only if there are any */
    struct spot first, largest, last;
    double scale; /* the root mean square against which errors were measured */
    struct difference_map map;
};

double tolerance_for(struct number_type type, double tolerance);

/* How far apart two numbers are. Two NaNs are not apart, and a NaN is infinitely far from the rest.
 */
double reals_apart(double x, double y);

/* These two return false for lack of memory. */
bool differences_find(struct differences *found, const struct pair *pair,
                      const struct leeway *leeway);

/* Raises each number's noise to how far its two versions are apart. *noise starts as NULL, and is
 * to be freed. */
bool differences_add_noise(double **noise, const struct pair *pair);

#endif
