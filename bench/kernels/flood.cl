/* The host's arguments make every work-item pass, fail the assertion or read out of bounds. */
#include "assert.cl"

kernel void flood(global const int *in, global int *out, uint shift, int limit)
{
    size_t i = get_global_id(0);
    int value = in[i + shift];
    assert(value < limit);
    out[i] = value + 1;
}
