// Each kind of argument reaches its kernel as the test describes it.
#include "assert.cl"

typedef struct {
    char tag;
    float2 at;
    struct {
        short a[2];
    } inner;
    union {
        uint bits;
        float real;
    } either;
} item;

kernel void test_defined(void)
{
    assert(CLASSERT_TEST && get_global_size(0) == 1);
}

kernel void scalars(char a, uchar b, short c, uint d, long e, ulong f, float g, int3 h, item i)
{
    assert(a == -128 && b == 'x' && c == 0x7fff && d == 4294967295u && e == LONG_MIN);
    assert(f == ULONG_MAX && g == 0.1f && all(h == (int3)(1, -2, 010)));
    assert(i.tag == 7 && i.at.y == -INFINITY && i.inner.a[1] == 0 && i.either.real == 2);
}
//@ test scalars: scalars 1 a=-128 b='x' c=0x7fff d=4294967295u e=-9223372036854775808 f=18446744073709551615 g=0.1f h={1, -2, 010} i={7, {0, -inf}, {{5}}, {.real = 2}}

kernel void structs(global item *items, global float3 *points, global half *halves)
{
    size_t i = get_global_id(0);
    items[i].at *= 2;
    items[i].inner.a[1] = items[i].tag;
    points[i] = points[i].zyx;
    vstore_half(2 * vload_half(i, halves), i, halves);
}
//@ test structs and vectors: structs 2 points={1, 2, 3, 4, 5, 6} halves={1.5, 6e-8} items={
//@     {1, {1, 2}},
//@     {.tag = 2, .at = {3, nan}},
//@ }
//@ expect: items={{1, {2, 4}, {{0, 1}}}, {2, {6, nan}, {{0, 2}}}}
//@ expect: points={{3, 2, 1}, {6, 5, 4}} halves={3, 1.2e-7}

kernel void add(global int *to, global const int *from, int n)
{
    to[get_global_id(0)] += from[get_global_id(0)] + n;
}
//@ test patterns: add 4 to=iota[4] from=fill[4, 10] n=1
//@ expect: to={11, 12, 13, 14} from={10, ...}
//@ test another type: add 1 to=(uchar)iota[4, 1] from={256} n=0
//@ expect: to={1, 3, 3, 4}
//@ test one buffer twice: add 3 to={1, 2, 3} from=to n=0
//@ expect: from={2, 4, 6} to=from
//@ test names swap: add 1 to={1} from={10} n=0
//@ then: add 1 to=from from=to n=100
//@ expect: to={121} from={11}
//@ test sub-buffers: add 2 to=iota[512][256:258] from=to[128:130] n=0
//@ expect: to={384, 386}
//@ test a sub-buffer has its own bounds: add 3 to=zero[512][256:258] from=zero[3] n=0
//@ expect: fault bounds to[2]
//@ test a read-only buffer: add 1 to=zero[1]:ro from=zero[1] n=0
//@ expect: fault access
//@ test a null pointer: add 1 to=zero[1] from=null n=0
//@ expect: fault bounds NULL

kernel void ranges(global const int *small, global const float *unit, global const int *wide,
                   global int *out)
{
    size_t i = get_global_id(0);
    assert(small[i] >= 0 && small[i] <= 99 && unit[i] >= 0 && unit[i] <= 1 && abs(wide[i]) <= 2);
    out[i] = wide[i];
}
//@ test random: ranges 64 small=random[64] unit=random[64] wide=random[64, -2, 2, 7] out=unset[64]
//@ expect: out=random[64, -2, 2, 7]

kernel void reverse(global int *out, local int *tile)
{
    size_t own = get_local_id(0) + 2 * get_local_id(2);
    tile[own] = get_global_id(0) + get_global_id(1) + get_global_id(2);
    barrier(CLK_LOCAL_MEM_FENCE);
    out[4 * get_group_id(1) + own] = tile[3 - own];
}
//@ test three dimensions: reverse 2x2x2/2x1x2+100x10x1 out=unset[8] tile=local[4]
//@ expect: out={113, 112, 112, 111, 114, 113, 113, 112}
//@ test local memory counts elements: reverse 2x1x2/2x1x2 out=zero[4] tile=local[3]
//@ expect: fault bounds tile[3]
