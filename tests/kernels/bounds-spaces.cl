// Overruns in each address space, by each form of lvalue.
// build: -Werror
typedef struct {
    int key;
    float2 at;
} item;

constant int primes[4] = {2, 3, 5, 7};

// run: in_global 1 i32[8] i32[8] i32=8 i64=4294967296
// leaves 0: 0 1 0 0 5 6 7 8
// leaves 1: 1 2 3 4 5 6 7 8
kernel void in_global(global int *a, global const int *restrict b, int n, long far)
{
    a[n] = 1; // bounds: out-of-bounds write: a[8] | a is argument 0: 8 x int (32 bytes)
    a[0] = b[n]; // bounds: out-of-bounds read: b[8]
    a[-n] = 1; // bounds: a[-8]
    a[far] = 1; // bounds: a[4294967296]
    a[-far] = 1; // bounds: a[-4294967296]
    a[(uint)(n - 9)] = 1; // bounds: a[4294967295]
    a[far << 30] = 1; // bounds: write
    *(a + n) = 1; // bounds: a[8]
    n[a] = 1; // bounds: a[8]
    a[n] += 2; // bounds: a[8]
    a[1] = ++a[n] + 1; // bounds: a[8]
    a[2] = a[n]--; // bounds: a[8]
    a[n] = b[n + 1]; // bounds: write: a[8] // bounds: read: b[9]
    a[3] = b[b[n - 1]]; // bounds: read: b[8]
    ((global char *)a)[4 * n] = 1; // bounds: a[8] | 1 byte
    ((global int4 *)a)[n / 4].y = 1; // bounds: write: a[
    ((global int4 *)a)[n / 4].zw = (int2)(1); // bounds: write: a[
    ((global item *)a + n / 4)->key = 1; // bounds: write: a[8]
    item whole = ((global item *)a)[n / 4]; // bounds: read: a[8] | 16 bytes
    ((global item *)a)[n / 4] = whole; // bounds: write: a[8]
    *(global int *)((global char *)a + n - 6) = 1; // bounds: misaligned write | byte offset 2
    *(global int4 *)(a + n - 7) = (int4)(1); // bounds: misaligned write
}

// run: elsewhere 1 i32[8] i32[4]:ro local[16] i32=4
// leaves 0: 0 0 0 0 0 6
kernel void elsewhere(global int *out, constant int *c, local int *l, int n)
{
    local int tile[4], single;
    constant int own_table[2] = {1, 2};
    int own[4] = {0}, scalar = 1;
    float4 v = (float4)(0);
    out[0] = c[n]; // bounds: read: c[4] | argument 1
    out[1] = primes[n]; // bounds: read: primes[4] | 4 x int (16 bytes)
    out[1] += own_table[n]; // bounds: read: own_table[4]
    l[n] = 1; // bounds: write: l[4] | 4 x int (16 bytes)
    tile[n] = 1; // bounds: write: tile[4]
    out[2] = tile[3 - n]; // bounds: read: tile[-1]
    (&single)[n - 3] = 1; // bounds: single[1]
    own[n] = 1; // bounds: write: own[4]
    out[3] = *(own + n); // bounds: read: own[4]
    (&scalar)[n - 3] = 1; // bounds: scalar[1]
    out[4] = ((float *)&v)[n]; // bounds: read: v
    *(long *)&scalar = n; // bounds: write: scalar
}

// run: through_null 1 i32[2] null i32=1
// leaves 0: 0 0
kernel void through_null(global int *out, global int *none, int n)
{
    global item *p = 0;
    none[n] = 1; // bounds: write through NULL | none is argument 1
    out[0] = *none; // bounds: read through NULL
    out[1] = p->key; // bounds: read through NULL
    global int *q = n ? 0 : out;
    *q = 1; // bounds: write through NULL
}

// run: sub_buffer 1 i32[64]:sub i32=64
kernel void sub_buffer(global int *a, int n)
{
    a[n - 1] = a[0];
    a[n] = 1; // bounds: a[64] | 64 x int
    a[n - 65] = 1; // bounds: a[-1]
}

// run: ragged 1024/64 f32[1000] u8[1023]
kernel void ragged(global float *a, global uchar *bytes)
{
    size_t i = get_global_id(0);
    a[i] = 0; // bounds: count 24;
    if (i < 256)
        ((global uint *)bytes)[i] = 0; // bounds: bytes[1020] | id 255,0,0; | count 1;
}

// run: too_small 1 i32[1]
kernel void too_small(global int2 *pair)
{
    *pair = 1; // bounds: write: pair[0] | 4 bytes, less than one int2
}
