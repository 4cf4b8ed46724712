/* For the cost of a launch, where every access can be proved safe at launch. */
#include "assert.cl"

kernel void tiny_proved(global const uint *in, global uint *out, uint step)
{
    size_t i = get_global_id(0);
    out[i] = in[i] + step;
}
