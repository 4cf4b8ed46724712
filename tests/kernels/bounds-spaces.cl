// Overruns in each address space, by each form of lvalue.
//@ options: -Werror
typedef struct {
    int key;
    float2 at;
} item;

constant int primes[4] = {2, 3, 5, 7};

//@ test in_global: in_global 1 a=iota[8, 1] b=iota[8, 1] n=8 far=4294967296
//@ expect: a={0, 1, 0, 0, 5, 6, 7, 8}
//@ expect: b={1, 2, 3, 4, 5, 6, 7, 8}
kernel void in_global(global int *a, global const int *restrict b, int n, long far)
{
    a[n] = 1; //@ here: bounds "out-of-bounds write: a[8]" "a is argument 0: 8 x int (32 bytes)"
    a[0] = b[n]; //@ here: bounds "out-of-bounds read: b[8]"
    a[-n] = 1; //@ here: bounds a[-8]
    a[far] = 1; //@ here: bounds a[4294967296]
    a[-far] = 1; //@ here: bounds a[-4294967296]
    a[(uint)(n - 9)] = 1; //@ here: bounds a[4294967295]
    a[far << 30] = 1; //@ here: bounds write
    *(a + n) = 1; //@ here: bounds a[8]
    n[a] = 1; //@ here: bounds a[8]
    a[n] += 2; //@ here: bounds a[8]
    a[1] = ++a[n] + 1; //@ here: bounds a[8]
    a[2] = a[n]--; //@ here: bounds a[8]
    a[n] = b[n + 1]; //@ here: bounds "write: a[8]" //@ here: bounds "read: b[9]"
    a[3] = b[b[n - 1]]; //@ here: bounds "read: b[8]"
    ((global char *)a)[4 * n] = 1; //@ here: bounds a[8] "1 byte"
    ((global int4 *)a)[n / 4].y = 1; //@ here: bounds "write: a["
    ((global int4 *)a)[n / 4].zw = (int2)(1); //@ here: bounds "write: a["
    ((global item *)a + n / 4)->key = 1; //@ here: bounds "write: a[8]"
    item whole = ((global item *)a)[n / 4]; //@ here: bounds "read: a[8]" "16 bytes"
    ((global item *)a)[n / 4] = whole; //@ here: bounds "write: a[8]"
    *(global int *)((global char *)a + n - 6) = 1; //@ here: bounds "misaligned write" "byte offset 2"
    *(global int4 *)(a + n - 7) = (int4)(1); //@ here: bounds "misaligned write"
}

//@ test elsewhere: elsewhere 1 out=iota[8, 1] c=iota[4, 1]:ro l=local[4] n=4
//@ expect: out={0, 0, 0, 0, 0, 6, ...}
kernel void elsewhere(global int *out, constant int *c, local int *l, int n)
{
    local int tile[4], single;
    constant int own_table[2] = {1, 2};
    int own[4] = {0}, scalar = 1;
    float4 v = (float4)(0);
    out[0] = c[n]; //@ here: bounds "read: c[4]" "argument 1"
    out[1] = primes[n]; //@ here: bounds "read: primes[4]" "4 x int (16 bytes)"
    out[1] += own_table[n]; //@ here: bounds "read: own_table[4]"
    l[n] = 1; //@ here: bounds "write: l[4]" "4 x int (16 bytes)"
    tile[n] = 1; //@ here: bounds "write: tile[4]"
    out[2] = tile[3 - n]; //@ here: bounds "read: tile[-1]"
    (&single)[n - 3] = 1; //@ here: bounds single[1]
    own[n] = 1; //@ here: bounds "write: own[4]"
    out[3] = *(own + n); //@ here: bounds "read: own[4]"
    (&scalar)[n - 3] = 1; //@ here: bounds scalar[1]
    out[4] = ((float *)&v)[n]; //@ here: bounds "read: v"
    *(long *)&scalar = n; //@ here: bounds "write: scalar"
}

//@ test through_null: through_null 1 out=iota[2, 1] none=null n=1
//@ expect: out={0, 0}
kernel void through_null(global int *out, global int *none, int n)
{
    global item *p = 0;
    none[n] = 1; //@ here: bounds "write through NULL" "none is argument 1"
    out[0] = *none; //@ here: bounds "read through NULL"
    out[1] = p->key; //@ here: bounds "read through NULL"
    global int *q = n ? 0 : out;
    *q = 1; //@ here: bounds "write through NULL"
}

//@ test sub_buffer: sub_buffer 1 a=iota[320, 1][128:192] n=64
kernel void sub_buffer(global int *a, int n)
{
    a[n - 1] = a[0];
    a[n] = 1; //@ here: bounds a[64] "64 x int"
    a[n - 65] = 1; //@ here: bounds a[-1]
}

//@ test ragged: ragged 1024/64 a=iota[1000, 1] bytes=iota[1023, 1]
kernel void ragged(global float *a, global uchar *bytes)
{
    size_t i = get_global_id(0);
    a[i] = 0; //@ here: bounds count=24
    if (i < 256)
        ((global uint *)bytes)[i] = 0; //@ here: bounds bytes[1020] id=255,0,0 count=1
}

//@ test too_small: too_small 1 pair=(int)iota[1, 1]
kernel void too_small(global int2 *pair)
{
    *pair = 1; //@ here: bounds "write: pair[0]" "4 bytes, less than one int2"
}
