#include "assert.cl"

static int bin_of(int value, int limit, int bins)
{
    assert(value >= 0 && value < limit);
    return clamp(value, 0, limit - 1) * bins / limit;
}

/* Counts values from 0 up to, but not including, `limit`. */
kernel void histogram(global const int *values, int limit, global int *counts, int bins)
{
    atomic_inc(&counts[bin_of(values[get_global_id(0)], limit, bins)]);
}
