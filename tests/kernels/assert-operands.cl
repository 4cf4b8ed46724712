// What a failed assertion shows, for every type and shape of condition.
// build: -w
#include "assert.cl"

// run: scalars 1 i32=1
kernel void scalars(int one)
{
    char c = -one;
    uchar uc = 200 * one;
    short s = -300 * one;
    ushort us = 65535 * one;
    uint u = -one;
    long l = LONG_MIN * one;
    ulong ul = ULONG_MAX * one;
    float f = 0.1f * one;
    bool b = one;
    size_t z = one;
    enum { RED, GREEN } e = one;
    assert(c > 0); // assert: c > 0; | c = -1; | count 1; | function scalars;
    assert(uc < 100); // assert: uc = 200;
    assert(s >= one); // assert: s = -300; | one = 1;
    assert(us == 0); // assert: us = 65535;
    assert(u <= 5); // assert: u = 4294967295;
    assert(l > 0); // assert: l = -9223372036854775808;
    assert(ul != ULONG_MAX); // assert: ul = 18446744073709551615;
    assert(f > 1.5f); // assert: f = 0.1;
    assert(b == false); // assert: b = 1;
    assert(z > 1); // assert: z = 1;
    assert(e == RED); // assert: e = 1;
    assert(!b); // assert: !!b = 0
    assert(one - 1); // assert: one - 1;
    assert(f - f); // assert: f - f;
    assert(0); // assert: 0;
    assert(one == 2 && "text"); // assert: one = 1;
    assert(one > 1 && uc > 1); // assert: one = 1; | !uc =
    assert(one > 1 || (uc < 1 && s < 0)); // assert: one = 1; | uc = 200; | !s = -300
    assert(!(one < 2)); // assert: one = 1;
    assert(one ? c > 0 : 1); // assert:
    assert(one % 2 == 0); // assert: one % 2 == 0; | one % 2 = 1;
    assert(f);
    assert(l);
    assert((ulong)one << 32);
    assert(c < one);
    assert(0.5f);
}

// run: vectors 1 i32=1
kernel void vectors(int one)
{
    char2 c = (char2)(-1, one);
    uchar3 uc = (uchar3)(255, one, 0);
    short4 s = (short4)(one);
    ushort8 us = (ushort8)(one);
    int16 i = (int16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15) * one;
    uint2 u = (uint2)(-one, 2);
    long3 l = (long3)(LONG_MIN, one, 3);
    ulong2 ul = (ulong2)(ULONG_MAX, one);
    float4 f = (float4)(0.5f, one, NAN, -INFINITY);
    assert(c > (char)0); // assert: c = (-1, 1);
    assert(uc != (uchar3)(0)); // assert: uc = (255, 1, 0);
    assert(s < s); // assert: s = (1, 1, 1, 1);
    assert(us == (ushort8)(2)); // assert: us = (1, 1, 1, 1, 1, 1, 1, 1);
    assert(i < 15); // assert: i = (0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
    assert(u < 3); // assert: u = (4294967295, 2);
    assert(l > 0); // assert: l = (-9223372036854775808, 1, 3);
    assert(ul == 1); // assert: ul = (18446744073709551615, 1);
    assert(f == f); // assert: f = (0.5, 1, nan, -inf);
    assert(f.yx > 0.5f); // assert: f.yx = (1, 0.5);
    assert(uc); // assert: uc;
    assert(i.lo.lo >= 0 && i.hi.hi < 15); // assert:
    assert(all(i < 15)); // assert:
    assert(any(i > 15)); // assert:
    assert(i.lo.lo < 2 || i.lo.lo >= 2);
    assert(s);
    assert(f.xy);
    assert(i >= 0);
}

// run: pointers 1 i32[4] null local[16] i32[4]:ro
kernel void pointers(global int *g, global int *none, local int *l, constant int *c)
{
    int own = 0, *p = &own, array[2] = {0};
    assert(none); // assert: none;
    assert(none != 0); // assert: none = NULL;
    assert(g == none); // assert: g = 0x | none = NULL;
    assert(g + 1 < g); // assert: g + 1 = 0x
    assert(l + 1 == l); // assert: l + 1 == l;
    assert(c > c + 1); // assert: c > c + 1;
    assert(p == array); // assert: p == array;
    assert(none && *none); // assert:
    assert(g && p && c && !none);
    assert(g[0] == 1 && c[3] == 4);
}

// run: macros 1 i32=1
kernel void macros(int one)
{
    float f = one;
    assert_uint64(one > 1, ULONG_MAX * one); // assert: = 18446744073709551615;
    assert_sint64(one > 1, -5 * one); // assert: -5 * one = -5;
    assert_float(one > 1, f / 4); // assert: f / 4 = 0.25;
    assert_msg(one > 1, "got %d and %.2f", one, f); // assert: one > 1: got 1 and 1.00;
    assert_msg(one > 1, "100%% plain\n"); // assert: one > 1: 100% plain;
    assert_near(f, 1.5f, 0.25f); // assert: is within | f = 1;
    assert_near(f * NAN, f, INFINITY); // assert: = nan;
    assert_near((float2)(f, 2), (float2)(f, 3), 0.5f); // assert: = (1, 2); | = (1, 3);
    assert_near((float2)(f, 2), 1.0f, 0.5f); // assert: = (1, 2);
    assert_finite(f * INFINITY); // assert: is finite | = inf;
    assert_finite((float3)(f, NAN, f)); // assert: = (1, nan, 1);
    assert_near(f, 1.25f, 0.25f);
    assert_near(f, 1, 0);
    assert_near(f * INFINITY, INFINITY, 0.0f);
    assert_near((float4)(f), (float4)(1.1f), (float4)(0.2f));
    assert_finite((float16)(f));
    static_assert(sizeof(int) == 4, "int has 32 bits");
}

// run: once 1 i32[12]:zero
// leaves 0: 1 1 2 1 1 2 3 1 2 0 7 1
kernel void once(global int *n)
{
    assert(n[0]++ == 0);
    assert(n[1]++ > 0); // assert: n[1]++ = 0;
    assert_uint64(n[2]++ > 0, n[2]++); // assert: n[2]++ = 1;
    assert_msg(n[3]++ > 0, "%d", n[4]++); // assert: : 0;
    assert(++n[5] > 0 && ++n[5] > 2); // assert: = 2;
    int a = 0, b = 0, c = 0;
    assert_near((float)++a, (float)++b, (float)++c);
    n[6] = a + b + c;
    assert_finite((float)n[7]++);
    PRINT_IF(++n[8], "%d", ++n[8]); // print: 2;
    assert(n[0] || n[9]++);
    n[10] = (assert(n[0] == 0), 7); // assert: n[0] = 1;
    if (n[0])
        assert(++n[11]);
    else
        assert(0);
}
