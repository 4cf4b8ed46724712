// With NDEBUG the macros evaluate nothing and leave no warning, but the automatic checks stay.
//@ options: -Werror -DNDEBUG
#pragma clang diagnostic warning "-Wall"
#pragma clang diagnostic warning "-Wextra"
#include "assert.cl"

static int only_asserted(int x ASSERT_PARAMS)
{
    return x;
}

//@ test vanishes: vanishes 1 n=zero[1] one=1
//@ expect: n={0}
kernel void vanishes(global int *n, int one ASSERT_PARAMS)
{
    int a = 0, b = 0, c = 0, d = 0;
    float e = 0, f = 0;
    int4 v = 0;
    assert(only_asserted(a ASSERT_ARGS) && n[0]++);
    assert(v > 0);
    assert(n[one] == 1);
    assert_uint64(n[0]++, b);
    assert_sint64(0, n[0]++);
    assert_float(0, e);
    assert_msg(n[0]++, "%d", c);
    assert_near(f, n[0]++, 1);
    assert_finite((float)n[0]++);
    PRINT("%d", n[0]++);
    PRINT_IF(n[0]++, "%d", d);
    PRINT_ONCE("%f", (float)n[0]++);
    static_assert(sizeof(char) == 1, "still here");
    n[one] = 1; //@ here: bounds n[1]
}
