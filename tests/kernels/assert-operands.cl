// What a failed assertion shows, for every type and shape of condition.
//@ options: -w
#include "assert.cl"

//@ test scalars: scalars 1 one=1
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
    assert(c > 0); //@ here: assert "c > 0$" value="c = -1" count=1 function=scalars
    assert(uc < 100); //@ here: assert value="uc = 200"
    assert(s >= one); //@ here: assert value="s = -300" value="one = 1"
    assert(us == 0); //@ here: assert value="us = 65535"
    assert(u <= 5); //@ here: assert value="u = 4294967295"
    assert(l > 0); //@ here: assert value="l = -9223372036854775808"
    assert(ul != ULONG_MAX); //@ here: assert value="ul = 18446744073709551615"
    assert(f > 1.5f); //@ here: assert value="f = 0.1"
    assert(b == false); //@ here: assert value="b = 1"
    assert(z > 1); //@ here: assert value="z = 1"
    assert(e == RED); //@ here: assert value="e = 1"
    assert(!b); //@ here: assert without="!b = 0"
    assert(one - 1); //@ here: assert "one - 1$"
    assert(f - f); //@ here: assert "f - f$"
    assert(0); //@ here: assert 0$
    assert(one == 2 && "text"); //@ here: assert value="one = 1"
    assert(one > 1 && uc > 1); //@ here: assert value="one = 1" without="uc ="
    assert(one > 1 || (uc < 1 && s < 0)); //@ here: assert value="one = 1" value="uc = 200" without="s = -300"
    assert(!(one < 2)); //@ here: assert value="one = 1"
    assert(one ? c > 0 : 1); //@ here: assert
    assert(one % 2 == 0); //@ here: assert "one % 2 == 0$" value="one % 2 = 1"
    assert(f);
    assert(l);
    assert((ulong)one << 32);
    assert(c < one);
    assert(0.5f);
}

//@ test vectors: vectors 1 one=1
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
    assert(c > (char)0); //@ here: assert value="c = (-1, 1)"
    assert(uc != (uchar3)(0)); //@ here: assert value="uc = (255, 1, 0)"
    assert(s < s); //@ here: assert value="s = (1, 1, 1, 1)"
    assert(us == (ushort8)(2)); //@ here: assert value="us = (1, 1, 1, 1, 1, 1, 1, 1)"
    assert(i < 15); //@ here: assert value="i = (0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15)"
    assert(u < 3); //@ here: assert value="u = (4294967295, 2)"
    assert(l > 0); //@ here: assert value="l = (-9223372036854775808, 1, 3)"
    assert(ul == 1); //@ here: assert value="ul = (18446744073709551615, 1)"
    assert(f == f); //@ here: assert value="f = (0.5, 1, nan, -inf)"
    assert(f.yx > 0.5f); //@ here: assert value="f.yx = (1, 0.5)"
    assert(uc); //@ here: assert uc$
    assert(i.lo.lo >= 0 && i.hi.hi < 15); //@ here: assert
    assert(all(i < 15)); //@ here: assert
    assert(any(i > 15)); //@ here: assert
    assert(i.lo.lo < 2 || i.lo.lo >= 2);
    assert(s);
    assert(f.xy);
    assert(i >= 0);
}

//@ test pointers: pointers 1 g=iota[4, 1] none=null l=local[4] c=iota[4, 1]:ro
kernel void pointers(global int *g, global int *none, local int *l, constant int *c)
{
    int own = 0, *p = &own, array[2] = {0};
    assert(none); //@ here: assert none$
    assert(none != 0); //@ here: assert value="none = NULL"
    assert(g == none); //@ here: assert "g = 0x" value="none = NULL"
    assert(g + 1 < g); //@ here: assert "g + 1 = 0x"
    assert(l + 1 == l); //@ here: assert "l + 1 == l$"
    assert(c > c + 1); //@ here: assert "c > c + 1$"
    assert(p == array); //@ here: assert "p == array$"
    assert(none && *none); //@ here: assert
    assert(g && p && c && !none);
    assert(g[0] == 1 && c[3] == 4);
}

//@ test macros: macros 1 one=1
kernel void macros(int one)
{
    float f = one;
    assert_uint64(one > 1, ULONG_MAX * one); //@ here: assert "= 18446744073709551615$"
    assert_sint64(one > 1, -5 * one); //@ here: assert value="-5 * one = -5"
    assert_float(one > 1, f / 4); //@ here: assert value="f / 4 = 0.25"
    assert_msg(one > 1, "got %d and %.2f", one, f); //@ here: assert "one > 1: got 1 and 1.00$"
    assert_msg(one > 1, "100%% plain\n"); //@ here: assert "one > 1: 100% plain$"
    assert_near(f, 1.5f, 0.25f); //@ here: assert "is within" value="f = 1"
    assert_near(f * NAN, f, INFINITY); //@ here: assert "= nan$"
    assert_near((float2)(f, 2), (float2)(f, 3), 0.5f); //@ here: assert "= (1, 2)$" "= (1, 3)$"
    assert_near((float2)(f, 2), 1.0f, 0.5f); //@ here: assert "= (1, 2)$"
    assert_finite(f * INFINITY); //@ here: assert "is finite" "= inf$"
    assert_finite((float3)(f, NAN, f)); //@ here: assert "= (1, nan, 1)$"
    assert_near(f, 1.25f, 0.25f);
    assert_near(f, 1, 0);
    assert_near(f * INFINITY, INFINITY, 0.0f);
    assert_near((float4)(f), (float4)(1.1f), (float4)(0.2f));
    assert_finite((float16)(f));
    static_assert(sizeof(int) == 4, "int has 32 bits");
}

//@ test once: once 1 n=zero[12]
//@ expect: n={1, 1, 2, 1, 1, 2, 3, 1, 2, 0, 7, 1}
kernel void once(global int *n)
{
    assert(n[0]++ == 0);
    assert(n[1]++ > 0); //@ here: assert value="n[1]++ = 0"
    assert_uint64(n[2]++ > 0, n[2]++); //@ here: assert value="n[2]++ = 1"
    assert_msg(n[3]++ > 0, "%d", n[4]++); //@ here: assert ": 0$"
    assert(++n[5] > 0 && ++n[5] > 2); //@ here: assert "= 2$"
    int a = 0, b = 0, c = 0;
    assert_near((float)++a, (float)++b, (float)++c);
    n[6] = a + b + c;
    assert_finite((float)n[7]++);
    PRINT_IF(++n[8], "%d", ++n[8]); //@ here: print message=2
    assert(n[0] || n[9]++);
    n[10] = (assert(n[0] == 0), 7); //@ here: assert value="n[0] = 1"
    if (n[0])
        assert(++n[11]);
    else
        assert(0);
}
