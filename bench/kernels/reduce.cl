/* A sum for each work-group: a strided loop, then a tree in a local argument. */
#include "assert.cl"

kernel void reduce(global const float *in, global float *sums, local float *scratch, uint n)
{
    uint id = get_local_id(0), size = get_local_size(0);
    assert((size & (size - 1)) == 0);

    float sum = 0.0f;
    for (uint i = get_global_id(0); i < n; i += get_global_size(0))
        sum += in[i];
    scratch[id] = sum;
    for (uint stride = size / 2; stride > 0; stride >>= 1) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (id < stride)
            scratch[id] += scratch[id + stride];
    }
    if (id == 0) {
        assert(isfinite(scratch[0]));
        sums[get_group_id(0)] = scratch[0];
    }
}
