// Forms whose twins have led some driver's compiler astray.
//@ prove: never

//@ test first: first 4/2 p=zero[4] n=4
//@ expect: p={7, 0, 0, 0}
kernel void first(global int *p, ulong n)
{
    if ((int)get_global_id(0) == 0) {
        p[0] = 7;
        p[n] = 1; //@ here: bounds "write: p[4]" id=0,0,0 count=1
    }
}

//@ test last: last 4/2+3 p=zero[4] n=1
//@ expect: p={0, 1, 0, 0}
kernel void last(global int *p, ulong n)
{
    if (get_global_id(0) == get_global_offset(0) + get_global_size(0) - 1)
        p[n] = 1;
}

//@ test last_of_group: last_of_group 4/4 p=zero[4] n=9
kernel void last_of_group(global int *p, ulong n)
{
    if (get_local_id(0) == get_local_size(0) - 1)
        p[n] = 1; //@ here: bounds "write: p[9]" id=3,0,0 count=1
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

//@ test sized: sized 16/16 p=iota[15, 1]
SUB_GROUPS kernel void sized(global int *p)
{
    p[get_global_id(0)] = 1; //@ here: bounds "write: p[15]"
}

//@ test scalar: scalar 16/16 p=iota[15, 1]
SCALAR kernel void scalar(global int *p)
{
    p[get_global_id(0)] = 1; //@ here: bounds "write: p[15]"
}

//@ test hinted: hinted 16/16 p=iota[15, 1]
__attribute__((vec_type_hint(float4))) kernel void hinted(global int *p)
{
    p[get_global_id(0)] = 1; //@ here: bounds "write: p[15]"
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
//@ test copies: copies 4096 a=(uint)fill[8192, 5] b=(uint)fill[8192, 9] one=1
//@ expect: a={0, 0, ...}
//@ expect: b={5, 5, ...}
kernel void copies(global state *a, global state *b, int one)
{
    if (get_global_id(0))
        return;
    global state *next = a;
    b[one - 1] = *next++;
    b[STATES * one] = *next; //@ here: bounds "write: b["
    a[one - 1] = next[STATES - one]; //@ here: bounds "read: a["
}

static __attribute__((noinline)) int fold(local const int *tile, int n)
{
    int sum = 0;
    for (int i = 0; i < n; i++)
        sum += tile[i] * tile[n - 1 - i] + tile[i / 2];
    return sum;
}

// The helper is not inlined, and every call gives it the same local array.
//@ test static_helper: static_helper 4/4 n=iota[4, 1] out=zero[4]
//@ expect: out={16, 12, 16, 26}
kernel void static_helper(global const int *n, global int *out)
{
    local int tile[4];
    size_t me = get_local_id(0);
    tile[me] = n[me];
    barrier(CLK_LOCAL_MEM_FENCE);
    out[me] = fold(tile, n[me]) + fold(tile, 4 - n[me]);
}

// Each local array is reached in one place only, by an address that is a constant. Where there is a
// generic address space, these built-ins and the helper take that.
//@ test constant_load: constant_load 1 n=fill[1, 1] out=zero[1]
//@ expect: out={7}
kernel void constant_load(global const int *n, global int *out)
{
    local int tile[8];
    tile[7] = 7;
    *out = vload2(*n, tile + 4).y;
}

//@ test constant_store: constant_store 1 n=fill[1, 1] out=zero[1]
//@ expect: out={4}
kernel void constant_store(global const int *n, global int *out)
{
    local int tile[8];
    vstore2((int2)(3, 4), *n, tile);
    *out = tile[3];
}

#if __OPENCL_C_VERSION__ == 200 || defined(__opencl_c_generic_address_space)
#define ANYWHERE
#else
#define ANYWHERE local
#endif

static int swap_in(ANYWHERE int *row, int at)
{
    int sum = 0;
    for (int i = 0; i < at + 2; i++)
        row[i] = i + 5;
    for (int i = 0; i < at + 2; i++)
        sum += row[i] * row[at] + row[i / 2] + row[at + 1 - i];
    return sum;
}

//@ test constant_row: constant_row 1 n=fill[1, 1] out=zero[1]
//@ expect: out={218}
kernel void constant_row(global const int *n, global int *out)
{
    local int tile[8];
    *out = swap_in(tile + 2, *n) + swap_in(tile + 2, *n - 1);
}

//@ test constant_member: constant_member 1 n=fill[1, 1] out=zero[1]
//@ expect: out={9}
kernel void constant_member(global const int *n, global int *out)
{
    local struct {
        int first, rest[4];
    } cell;
    ANYWHERE int *rest = cell.rest;
    rest[*n] = 9;
    *out = cell.rest[1];
}

// With bytes, the count of elements that remain is a saturating subtraction.
//@ test byte_row: byte_row 4 bytes=iota[8, 1] out=zero[4] first=1
//@ expect: out={6, 7, 8, 0}
kernel void byte_row(global const uchar *bytes, global int *out, int first)
{
    global const uchar *row = bytes + first;
    size_t me = get_global_id(0);
    out[me] = row[4 + me]; //@ here: bounds read count=1
}

// So many guards in a row that PoCL's twin keeps its state in memory.
//@ test unrolled: unrolled 2 x=iota[79, 1] column=iota[80] out=zero[2]
//@ expect: out={3160, 3160}
kernel void unrolled(global const int *x, global const int *column, global int *out)
{
    int sum = 0;
#pragma unroll
    for (int i = 0; i < 80; i++)
        sum += x[column[i]]; //@ here: bounds "read: x[79]" count=2
    out[get_global_id(0)] = sum;
}

// Both arms of the inner `if` end in a guard, and all their paths meet at a barrier.
//@ test meeting: meeting 4/4 sums=zero[8] rows={1, 2, 3, 2} turns=2 last=local[4]
//@ expect: sums={0, 0, 0, 1, 0, 0, 0, 0}
kernel void meeting(global int *sums, global const int *rows, int turns, local int *last)
{
    int me = get_local_id(0), row = rows[me];
    for (int turn = 0; turn < turns; turn++) {
        if (me == 0 && turn > 0) {
            if (row == last[1])
                row += last[0];
            else if (turns != 7)
                sums[last[2]] += row;
            else
                sums[last[3] * 2] = row;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        last[me] = row;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
}

#ifdef cl_intel_vec_len_hint
#define IN_FOURS __attribute__((intel_vec_len_hint(4)))
#else
#define IN_FOURS
#endif
#define TWICE(statement) statement statement

float3 lengthened(float3 point, global const float3 *steps, global const int *which)
{
    TWICE(TWICE(TWICE(TWICE(point += steps[which[*which]];))))
    return point;
}

// Vectors of three go to and from a guard's function, and one of the user's that has many guards.
// With `floor`, the twin is vectorised as its original is.
//@ test threes: threes 8/8 out=zero[8] steps={1, 0, 2} which=zero[1]
//@ expect: out={144, 146, 148, 150, 152, 154, 156, 158}
IN_FOURS kernel void threes(global float *out, global const float3 *steps, global const int *which)
{
    float3 points[2] = {(float3)get_global_id(0), (float3)0}, point = points[*which];
    point = lengthened(lengthened(lengthened(point, steps, which), steps, which), steps, which);
    out[get_global_id(0)] = floor(point.x + point.z);
}
