#include "data/differences.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

double tolerance_for(struct number_type type, double tolerance)
{
    return tolerance >= 0 ? tolerance : type.size == 2 ? 1e-2 : type.size == 4 ? 1e-4 : 1e-9;
}

/* number_load is too slow for millions of floats. */
static double load(struct number_type type, const void *bytes)
{
    float value;
    if (type.kind != 'f' || type.size != sizeof value)
        return (double)number_load(type, bytes);
    memcpy(&value, bytes, sizeof value);
    return value;
}

double reals_apart(double x, double y)
{
    return x == y || (isnan(x) && isnan(y)) ? 0
           : isfinite(x) && isfinite(y)     ? fabs(x - y)
                                            : INFINITY;
}

static double numbers_apart(struct number_type type, const void *a, const void *b)
{
    return type.kind == 'f' ? reals_apart(load(type, a), load(type, b))
                            : (double)fabsl(number_load(type, a) - number_load(type, b));
}

static size_t element_count(const struct pair *pair)
{
    return (pair->size + element_size(pair->element) - 1) / element_size(pair->element);
}

static bool is_unchanged(const struct pair *pair, size_t offset, size_t size)
{
    return pair->before && !memcmp(pair->before + offset, pair->here + offset, size) &&
           !memcmp(pair->before + offset, pair->there + offset, size);
}

/* A large value would hide every error beside it. One such as FLT_MAX or 1e10f stands for "none" or
 * "far away", and one that the launch has not changed may never have been written. */
static bool gives_scale(const struct pair *pair, size_t offset, struct number_type type,
                        double size)
{
    return size < 1e6 || (size < 1e30 && fabs(remainder(log10(size), 1)) > FLT_EPSILON / 4 &&
                          !is_unchanged(pair, offset, type.size));
}

static double scale_of(const struct pair *pair, leaf_array leaves, bool of_integers)
{
    double squares = 0, count = 0;
    for (size_t start = pair->start; start < pair->size; start += element_size(pair->element))
        EACH_IN (leaf, leaves) {
            const size_t at = start + leaf->offset;
            if ((leaf->type.kind != 'f') != of_integers || at + leaf->type.size > pair->size)
                continue;
            /* The smaller side counts, so that wild values on one side hide nothing. */
            const double size = fmin(fabs(load(leaf->type, pair->here + at)),
                                     fabs(load(leaf->type, pair->there + at)));
            if (gives_scale(pair, at, leaf->type, size)) {
                squares += size * size;
                count++;
            }
        }
    return count ? sqrt(squares / count) : 0;
}

struct search {
    const struct pair *pair;
    const struct leeway *leeway;
    double real_scale, integer_scale;
};

/* Sets the spot's error. `number` counts the buffer's numbers. */
static bool differs(const struct search *search, struct spot *spot, size_t number)
{
    const struct leeway *leeway = search->leeway;
    const unsigned char *here = search->pair->here + spot->offset,
                        *there = search->pair->there + spot->offset;
    if (spot->offset < search->pair->start || spot->offset + spot->type.size > search->pair->size ||
        !memcmp(here, there, spot->type.size))
        return false;
    const bool is_real = spot->type.kind == 'f';
    const double apart = numbers_apart(spot->type, here, there);
    const double size = fmax(fmax(fabs(load(spot->type, here)), fabs(load(spot->type, there))),
                             is_real ? search->real_scale : search->integer_scale);
    spot->error = isinf(apart) || !apart ? apart : apart / size;
    if (leeway->needs_same_bits)
        return true;
    if (leeway->noise && apart <= leeway->noise[number] * leeway->noise_factor)
        return false;
    if (!is_real && apart <= leeway->integer_steps)
        return false;
    /* A device may flush what is smaller than this to zero. */
    const double least = spot->type.size == 2 ? 0x1p-14 : spot->type.size == 4 ? FLT_MIN : DBL_MIN;
    if (is_real && leeway->tolerance && apart <= least)
        return false;
    return spot->error >
           (is_real || leeway->covers_integers ? tolerance_for(spot->type, leeway->tolerance) : 0);
}

static void search_element(const struct search *search, leaf_array leaves, size_t index,
                           struct differences *found)
{
    bool any = false;
    EACH_IN (leaf, leaves) {
        struct spot spot = {index * element_size(search->pair->element) + leaf->offset, leaf->type,
                            0};
        if (!differs(search, &spot, index * leaves.count + (size_t)(leaf - leaves.at)))
            continue;
        if (!found->count && !any)
            found->first = found->largest = spot;
        found->largest = spot.error > found->largest.error ? spot : found->largest;
        found->last = spot;
        any = true;
    }
    found->count += any;
    found->map.cells[index / found->map.per_cell] += any;
}

bool differences_find(struct differences *found, const struct pair *pair,
                      const struct leeway *leeway)
{
    found->count = 0;
    if (!memcmp(pair->here, pair->there, pair->size))
        return true;
    struct pool pool = {0};
    const leaf_array leaves = leeway->needs_same_bits ? element_all_leaves(pair->element, &pool)
                                                      : element_leaves(pair->element, &pool);
    const struct search search = {pair, leeway, scale_of(pair, leaves, false),
                                  leeway->covers_integers ? scale_of(pair, leaves, true) : 0};
    const size_t count = element_count(pair), per_cell = (count - 1) / MOST_MAP_CELLS + 1;
    *found = (struct differences){
        .scale = search.real_scale,
        .map = {.elements = count, .per_cell = per_cell, .cell_count = (count - 1) / per_cell + 1}};
    for (size_t i = 0; i < count; i++)
        search_element(&search, leaves, i, found);
    const bool is_whole = !pool.failed;
    pool_free(&pool);
    return is_whole;
}

bool differences_add_noise(double **noise, const struct pair *pair)
{
    struct pool pool = {0};
    const leaf_array leaves = element_leaves(pair->element, &pool);
    if (!*noise && !pool.failed)
        *noise = calloc(element_count(pair) * leaves.count + 1, sizeof **noise);
    double *own = pool.failed ? NULL : *noise;
    for (size_t start = 0; own && start < pair->size; start += element_size(pair->element))
        EACH_IN (leaf, leaves) {
            const size_t at = start + leaf->offset;
            if (at + leaf->type.size <= pair->size &&
                memcmp(pair->here + at, pair->there + at, leaf->type.size) != 0)
                *own = fmax(*own, numbers_apart(leaf->type, pair->here + at, pair->there + at));
            own++;
        }
    pool_free(&pool);
    return own;
}
