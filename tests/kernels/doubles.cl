// needs: cl_khr_fp64
// build: -Werror
// classert: --checks=+nan,+overflow
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#include "assert.cl"

// run: doubles 1 f64[4] f64=0.1 i32=4
kernel void doubles(global double *a, double d, int n)
{
    assert(d > 1); // assert: d = 0.1;
    assert((double2)(d, d * 3) < 0.2); // assert: = (0.1, 0.30000000000000004);
    assert(d * 1e-300);
    assert_near(d, 0.1 + 1e-12, 1e-13); // assert: d = 0.1;
    assert_near(d, 0.1 + 1e-14, 1e-13);
    assert_finite(d * 1e300);
    PRINT("%.17g %.1v2lf", d, (double2)(d)); // print: 0.10000000000000001 0.1,0.1;
    a[n] = d; // bounds: write: a[4] | 4 x double (32 bytes)
    a[0] = vload2(2, a).x; // bounds: read: a[4]
    a[1] = 1e308 / d; // nan: infinity | d = 0.1;
    a[2] = log(-d); // nan: NaN
    a[3] = (int)(2147483647.8 + d) + convert_int_rte(-2147483648.0 - 5 * d);
    a[3] = (int)(2147483648.0 + d); // overflow: does not fit in int | 2147483648.1;
}
