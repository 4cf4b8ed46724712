// Built-in functions that touch memory. Each first reaches the very end, which must pass.
//@ options: -w
#pragma OPENCL EXTENSION cl_khr_global_int32_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_local_int32_base_atomics : enable

//@ test vectors: vectors 1 f=iota[18, 1] h=(ushort)iota[15, 1] c=iota[4, 1]:ro one=1
kernel void vectors(global float *f, global half *h, constant float *c, int one)
{
    local float tile[4];
    float own[4] = {0};
    vstore2(vload2(8 * one, f), 8 * one, f);
    vstore3(vload3(5 * one, f), 5 * one, f);
    vstore16(vload16(0, f + one), 0, f + 2 * one);
    f[0] = vload2(9 * one, f).x; //@ here: bounds "read: f[18]"
    f[0] = vload3(6 * one, f).x; //@ here: bounds "read: f[18]" "12 bytes"
    f[0] = vload4(4 * one, f).x; //@ here: bounds "read: f[16]" "16 bytes"
    f[0] = vload8(0, f - one).s7; //@ here: bounds "read: f[-1]"
    f[0] = vload4(one, c).x; //@ here: bounds "read: c[4]"
    vstore16((float16)(0), one, f); //@ here: bounds "write: f[16]" "64 bytes"
    vstore4((float4)(0), 0, tile + one); //@ here: bounds "write: tile[1]"
    vstore2((float2)(0), 2 * one, own); //@ here: bounds "write: own[4]"
    vstore_half(vload_half(14 * one, h), 14 * one, h);
    vstore_half3_rtz(vload_half3(4 * one, h), 4 * one, h);
    vstorea_half3(vloada_half3(2 * one, h), 2 * one, h);
    f[0] = vload_half(15 * one, h); //@ here: bounds "read: h[15]"
    f[0] = vload_half4(3 * one, h).x; //@ here: bounds "read: h[12]"
    f[0] = vloada_half3(4 * one, h).x; //@ here: bounds "read: h[16]"
    vstore_half_rte(1.0f, 15 * one, h); //@ here: bounds "write: h[15]"
    vstore_half8((float8)(0), one, h); //@ here: bounds "write: h[8]"
    vstorea_half2_rtn((float2)(0), 7 * one, h); //@ here: bounds "write: h[14]"
    prefetch(f + 1000, 4);
}

//@ test atomics: atomics 1 a=iota[4, 1] f=iota[1, 1] l=local[4] n=4
//@ expect: a={0, 0, 3, 5}
kernel void atomics(volatile global int *a, global float *f, local uint *l, int n)
{
    atomic_inc(&a[n - 1]);
    a[0] = atomic_add(a + n, 1); //@ here: bounds a[4]
    atomic_sub(a - n, 1); //@ here: bounds a[-4]
    atomic_dec(&l[n]); //@ here: bounds l[4]
    atomic_max(l + n, 1); //@ here: bounds l[4]
    atomic_xor(&a[n], 1); //@ here: bounds a[4]
    a[1] = atomic_cmpxchg(&a[n], 0, 1); //@ here: bounds a[4]
    atomic_xchg(f + n, 1.0f); //@ here: bounds f[4]
    atom_add(&a[n], 1); //@ here: bounds a[4]
    atom_inc(&l[n]); //@ here: bounds l[4]
}

//@ test outputs: outputs 1 f=iota[4, 1] e=iota[2, 1] n=4
kernel void outputs(global float *f, global int *e, int n)
{
    float own[2], x = 2.5f;
    float4 whole;
    f[0] = fract(x, f + n - 1) + modf((float4)(x), &whole).x + frexp((float2)(x), (global int2 *)e).x;
    f[0] = fract(x, f + n); //@ here: bounds "write: f[4]"
    f[0] = modf(x, own + n); //@ here: bounds "write: own[4]"
    f[0] = sincos(x, &f[n]); //@ here: bounds "write: f[4]"
    f[0] = frexp((float4)(x), (global int4 *)e).x; //@ here: bounds "write: e[0]"
    f[0] = lgamma_r(x, e + n); //@ here: bounds "write: e[4]"
    f[0] = remquo(x, x, e + n); //@ here: bounds "write: e[4]"
}

//@ test copies: copies 4/4 g=iota[8, 1] h=iota[8, 1] n=4
//@ expect: g={5, 2, 6, 4, 7, 6, 8, 8}
kernel void copies(global int *g, global int *h, int n)
{
    local int tile[4], spare[4];
    event_t event = async_work_group_copy(tile, g + n, n, 0);
    wait_group_events(1, &event);
    event = async_work_group_strided_copy(g, tile, n, 2, 0);
    wait_group_events(1, &event);
    event_t events[4];
    events[0] = async_work_group_copy(spare, g, n + 1, 0); //@ here: bounds "write: spare"
    events[1] = async_work_group_copy(spare, g + n + 1, n, 0); //@ here: bounds "read: g"
    events[2] = async_work_group_strided_copy(spare, g, n, 3, 0); //@ here: bounds "read: g"
    events[3] = async_work_group_strided_copy(h + 2, tile, n, 2, 0); //@ here: bounds "write: h"
    wait_group_events(4, events);
}
