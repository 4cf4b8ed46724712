/* Streaming: limited by memory bandwidth. */
#include "assert.cl"

kernel void stream(global const float *x, global const float *y, global float *out, float a, int n)
{
    int i = get_global_id(0);
    if (i < n) {
        assert(x[i] >= 0.0f);
        out[i] = a * x[i] + y[i];
    }
}
