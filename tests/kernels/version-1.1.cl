// OpenCL C 1.1 has no static functions and no printf, so what we add may use neither.
// build: -Werror -cl-std=CL1.1
// classert: --checks=all
#include "assert.cl"

int share(global int *a, int i)
{
    return a[i] / (i - 2); // bounds: a[2] // division: by zero
}

// run: old 1 i32[2] i32=2
kernel void old(global int *a, int n)
{
    assert(n < 2); // assert: n = 2;
    assert_msg(n < 2, "n is %d", n); // assert: n is 2;
    PRINT("%d", n); // print: 2;
    a[0] = share(a, n);
    a[1] = isnan(sqrt((float)-n)); // nan: NaN
}

// run: float_test 1 i32[2] f32=3
kernel void float_test(global int *a, float left)
{
    while (left)
        a[(int)--left] = 0; // bounds: a[2]
}
