// OpenCL C 1.1 has no static functions and no printf, so what we add may use neither.
//@ options: -Werror -cl-std=CL1.1
//@ checks: all
#include "assert.cl"

int share(global int *a, int i)
{
    return a[i] / (i - 2); //@ here: bounds a[2] //@ here: division "by zero"
}

//@ test old: old 1 a=iota[2, 1] n=2
kernel void old(global int *a, int n)
{
    assert(n < 2); //@ here: assert value="n = 2"
    assert_msg(n < 2, "n is %d", n); //@ here: assert "n is 2$"
    PRINT("%d", n); //@ here: print message=2
    a[0] = share(a, n);
    a[1] = sqrt((float)-n) > 0; //@ here: nan NaN
}

//@ test float_test: float_test 1 a=iota[2, 1] left=3
kernel void float_test(global int *a, float left)
{
    while (left)
        a[(int)--left] = 0; //@ here: bounds a[2]
}
