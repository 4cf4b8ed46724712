// Forms whose twins have led some driver's compiler astray.
// classert: --prove=never

// run: first 4/2 i32[4]:zero u64=4
// leaves 0: 7 0 0 0
kernel void first(global int *p, ulong n)
{
    if ((int)get_global_id(0) == 0) {
        p[0] = 7;
        p[n] = 1; // bounds: write: p[4] | id 0,0,0; | count 1;
    }
}

// run: last 4/2+3 i32[4]:zero u64=1
// leaves 0: 0 1 0 0
kernel void last(global int *p, ulong n)
{
    if (get_global_id(0) == get_global_offset(0) + get_global_size(0) - 1)
        p[n] = 1;
}

// run: last_of_group 4/4 i32[4]:zero u64=9
kernel void last_of_group(global int *p, ulong n)
{
    if (get_local_id(0) == get_local_size(0) - 1)
        p[n] = 1; // bounds: write: p[9] | id 3,0,0; | count 1;
}

#ifdef cl_intel_required_subgroup_size
#define SUB_GROUPS __attribute__((intel_reqd_sub_group_size(16)))
#else
#define SUB_GROUPS
#endif
#ifdef cl_intel_vec_len_hint
#define SCALAR __attribute__((intel_vec_len_hint(1)))
#else
#define SCALAR
#endif

// run: sized 16/16 i32[15]
SUB_GROUPS kernel void sized(global int *p)
{
    p[get_global_id(0)] = 1; // bounds: write: p[15]
}

// run: scalar 16/16 i32[15]
SCALAR kernel void scalar(global int *p)
{
    p[get_global_id(0)] = 1; // bounds: write: p[15]
}

// run: hinted 16/16 i32[15]
__attribute__((vec_type_hint(float4))) kernel void hinted(global int *p)
{
    p[get_global_id(0)] = 1; // bounds: write: p[15]
}

// rusticl takes minutes over a copy of PoCL's size, with classert or without.
#ifdef POCL_DEVICE_ADDRESS_BITS
enum { WORDS = 4096 };
#else
enum { WORDS = 32 };
#endif
enum { STATES = 8192 / WORDS };

typedef struct {
    uint words[WORDS];
} state;

// A temporary for each work-item of a group would overflow PoCL's stack.
// run: copies 4096 u32[8192]:fill=5 u32[8192]:fill=9 i32=1
// leaves 0: 0 0
// leaves 1: 5 5
kernel void copies(global state *a, global state *b, int one)
{
    if (get_global_id(0))
        return;
    global state *next = a;
    b[one - 1] = *next++;
    b[STATES * one] = *next; // bounds: write: b[
    a[one - 1] = next[STATES - one]; // bounds: read: a[
}

static __attribute__((noinline)) int fold(local const int *tile, int n)
{
    int sum = 0;
    for (int i = 0; i < n; i++)
        sum += tile[i] * tile[n - 1 - i] + tile[i / 2];
    return sum;
}

// The helper is not inlined, and every call gives it the same local array.
// run: static_helper 4/4 i32[4] i32[4]:zero
// leaves 1: 16 12 16 26
kernel void static_helper(global const int *n, global int *out)
{
    local int tile[4];
    size_t me = get_local_id(0);
    tile[me] = n[me];
    barrier(CLK_LOCAL_MEM_FENCE);
    out[me] = fold(tile, n[me]) + fold(tile, 4 - n[me]);
}

// With bytes, the count of elements that remain is a saturating subtraction.
// run: byte_row 4 u8[8] i32[4]:zero i32=1
// leaves 1: 6 7 8 0
kernel void byte_row(global const uchar *bytes, global int *out, int first)
{
    global const uchar *row = bytes + first;
    size_t me = get_global_id(0);
    out[me] = row[4 + me]; // bounds: read | count 1;
}

// So many guards in a row that PoCL's twin keeps its state in memory.
// run: unrolled 2 i32[79] i32[80]:iota i32[2]:zero
// leaves 2: 3160 3160
kernel void unrolled(global const int *x, global const int *column, global int *out)
{
    int sum = 0;
#pragma unroll
    for (int i = 0; i < 80; i++)
        sum += x[column[i]]; // bounds: read: x[79] | count 2;
    out[get_global_id(0)] = sum;
}
