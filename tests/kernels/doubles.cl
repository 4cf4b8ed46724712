//@ needs: cl_khr_fp64
//@ options: -Werror
//@ checks: default,nan,overflow
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#include "assert.cl"

//@ test doubles: doubles 1 a=iota[4, 1] d=0.1 n=4
kernel void doubles(global double *a, double d, int n)
{
    assert(d > 1); //@ here: assert value="d = 0.1"
    assert((double2)(d, d * 3) < 0.2); //@ here: assert "= (0.1, 0.30000000000000004)$"
    assert(d * 1e-300);
    assert_near(d, 0.1 + 1e-12, 1e-13); //@ here: assert value="d = 0.1"
    assert_near(d, 0.1 + 1e-14, 1e-13);
    assert_finite(d * 1e300);
    PRINT("%.17g %.1v2lf", d, (double2)(d)); //@ here: print message="0.10000000000000001 0.1,0.1"
    a[n] = d; //@ here: bounds "write: a[4]" "4 x double (32 bytes)"
    a[0] = vload2(2, a).x; //@ here: bounds "read: a[4]"
    a[1] = 1e308 / d; //@ here: nan infinity "d = 0.1$"
    a[2] = log(-d); //@ here: nan NaN
    a[3] = (int)(2147483647.8 + d) + convert_int_rte(-2147483648.0 - 5 * d);
    a[3] = (int)(2147483648.0 + d); //@ here: overflow "does not fit in int" 2147483648.1$
}
