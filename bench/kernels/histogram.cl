/* Atomics at an index that comes from the data, first local and then global. */
#include "assert.cl"

#define BINS 256

kernel void histogram(global const uint *values, global uint *bins, uint n, uint bin_width)
{
    local uint counts[BINS];
    for (int b = get_local_id(0); b < BINS; b += get_local_size(0))
        counts[b] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    for (uint i = get_global_id(0); i < n; i += get_global_size(0)) {
        uint bin = values[i] / bin_width;
        assert(bin < BINS);
        atomic_inc(&counts[bin]);
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    for (int b = get_local_id(0); b < BINS; b += get_local_size(0))
        atomic_add(&bins[b], counts[b]);
}
