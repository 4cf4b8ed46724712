/* For the cost of a launch, where an access and an assertion depend on the data. */
#include "assert.cl"

kernel void tiny_checked(global const uint *in, global uint *out, uint step)
{
    size_t i = get_global_id(0);
    uint value = in[in[i]];
    assert(value < get_global_size(0));
    out[i] = value + step;
}
