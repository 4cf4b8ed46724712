#include "assert.cl"

#pragma OPENCL EXTENSION cl_khr_fp64 : enable

/* `before` and `after` may be the same buffer. */
kernel void accumulate(global const double *before, global const double *sample,
                       global double *after)
{
    size_t channel = get_global_id(0);

    /* One NaN spoils every later total, and the totals cannot say when it came in. */
    assert_finite(sample[channel]);
    after[channel] = before[channel] + sample[channel];
}
