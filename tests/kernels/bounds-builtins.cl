// Built-in functions that touch memory. Each first reaches the very end, which must pass.
// build: -w
#pragma OPENCL EXTENSION cl_khr_global_int32_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_local_int32_base_atomics : enable

// run: vectors 1 f32[18] u16[15] f32[4]:ro i32=1
kernel void vectors(global float *f, global half *h, constant float *c, int one)
{
    local float tile[4];
    float own[4] = {0};
    vstore2(vload2(8 * one, f), 8 * one, f);
    vstore3(vload3(5 * one, f), 5 * one, f);
    vstore16(vload16(0, f + one), 0, f + 2 * one);
    f[0] = vload2(9 * one, f).x; // bounds: read: f[18]
    f[0] = vload3(6 * one, f).x; // bounds: read: f[18] | 12 bytes
    f[0] = vload4(4 * one, f).x; // bounds: read: f[16] | 16 bytes
    f[0] = vload8(0, f - one).s7; // bounds: read: f[-1]
    f[0] = vload4(one, c).x; // bounds: read: c[4]
    vstore16((float16)(0), one, f); // bounds: write: f[16] | 64 bytes
    vstore4((float4)(0), 0, tile + one); // bounds: write: tile[1]
    vstore2((float2)(0), 2 * one, own); // bounds: write: own[4]
    vstore_half(vload_half(14 * one, h), 14 * one, h);
    vstore_half3_rtz(vload_half3(4 * one, h), 4 * one, h);
    vstorea_half3(vloada_half3(2 * one, h), 2 * one, h);
    f[0] = vload_half(15 * one, h); // bounds: read: h[15]
    f[0] = vload_half4(3 * one, h).x; // bounds: read: h[12]
    f[0] = vloada_half3(4 * one, h).x; // bounds: read: h[16]
    vstore_half_rte(1.0f, 15 * one, h); // bounds: write: h[15]
    vstore_half8((float8)(0), one, h); // bounds: write: h[8]
    vstorea_half2_rtn((float2)(0), 7 * one, h); // bounds: write: h[14]
    prefetch(f + 1000, 4);
}

// run: atomics 1 i32[4] f32[1] local[16] i32=4
// leaves 0: 0 0 3 5
kernel void atomics(volatile global int *a, global float *f, local uint *l, int n)
{
    atomic_inc(&a[n - 1]);
    a[0] = atomic_add(a + n, 1); // bounds: a[4]
    atomic_sub(a - n, 1); // bounds: a[-4]
    atomic_dec(&l[n]); // bounds: l[4]
    atomic_max(l + n, 1); // bounds: l[4]
    atomic_xor(&a[n], 1); // bounds: a[4]
    a[1] = atomic_cmpxchg(&a[n], 0, 1); // bounds: a[4]
    atomic_xchg(f + n, 1.0f); // bounds: f[4]
    atom_add(&a[n], 1); // bounds: a[4]
    atom_inc(&l[n]); // bounds: l[4]
}

// run: outputs 1 f32[4] i32[2] i32=4
kernel void outputs(global float *f, global int *e, int n)
{
    float own[2], x = 2.5f;
    float4 whole;
    f[0] = fract(x, f + n - 1) + modf((float4)(x), &whole).x + frexp((float2)(x), (global int2 *)e).x;
    f[0] = fract(x, f + n); // bounds: write: f[4]
    f[0] = modf(x, own + n); // bounds: write: own[4]
    f[0] = sincos(x, &f[n]); // bounds: write: f[4]
    f[0] = frexp((float4)(x), (global int4 *)e).x; // bounds: write: e[0]
    f[0] = lgamma_r(x, e + n); // bounds: write: e[4]
    f[0] = remquo(x, x, e + n); // bounds: write: e[4]
}

// run: copies 4/4 i32[8] i32[8] i32=4
// leaves 0: 5 2 6 4 7 6 8 8
kernel void copies(global int *g, global int *h, int n)
{
    local int tile[4], spare[4];
    event_t event = async_work_group_copy(tile, g + n, n, 0);
    wait_group_events(1, &event);
    event = async_work_group_strided_copy(g, tile, n, 2, 0);
    wait_group_events(1, &event);
    event_t events[4];
    events[0] = async_work_group_copy(spare, g, n + 1, 0); // bounds: write: spare
    events[1] = async_work_group_copy(spare, g + n + 1, n, 0); // bounds: read: g
    events[2] = async_work_group_strided_copy(spare, g, n, 3, 0); // bounds: read: g
    events[3] = async_work_group_strided_copy(h + 2, tile, n, 2, 0); // bounds: write: h
    wait_group_events(4, events);
}
