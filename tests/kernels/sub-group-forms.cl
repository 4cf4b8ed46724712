// Every family of sub-group functions, with narrow, wide and vector types, under all checks. Each
// value comes from memory that may be unwritten, so that it has marks to carry.
//@ needs: cl_intel_subgroups_char cl_intel_subgroups_long cl_intel_subgroup_local_block_io
//@ needs: cl_khr_subgroup_extended_types cl_khr_subgroup_clustered_reduce cl_khr_subgroup_rotate
//@ options: -cl-std=CL3.0
//@ checks: all
#include "assert.cl"

#define KERNEL __attribute__((intel_reqd_sub_group_size(8))) kernel
#define LANE (int)get_sub_group_local_id()

//@ test collectives: collectives 8/8 in=iota[8]
KERNEL void collectives(global int *in)
{
    int x = in[LANE];
    assert(sub_group_broadcast((float3)(x, 1, 2), 5).x == 5);
    assert(intel_sub_group_broadcast((char)x, 3) == 3);
    assert(intel_sub_group_reduce_max((char)x) == 7);
    assert(sub_group_scan_exclusive_add((long)x) == x * (x - 1) / 2);
    assert(sub_group_all(x < 8));
}

//@ test the non-uniform ones: non_uniform 8/8 in=iota[8]
KERNEL void non_uniform(global int *in)
{
    int x = in[LANE];
    if (x < 4)
        return;
    assert(sub_group_non_uniform_broadcast(x, 6) == 6);
    assert(sub_group_broadcast_first(x) == 4);
    assert(sub_group_ballot_bit_count(sub_group_ballot(x & 1)) == 2);
    assert(sub_group_non_uniform_reduce_logical_and(x));
    assert(sub_group_non_uniform_scan_inclusive_mul((short)x) >= 4);
    assert(sub_group_clustered_reduce_xor(x, 2) == 1);
}

float4 from_below(float4 own)
{
    if (!own.w)
        return (float4)(0);
    return intel_sub_group_shuffle_up(own, own, 1);
}

//@ test shuffles: shuffles 8/8 in=iota[8] out=zero[8] wide=zero[8]
//@ expect: out={9, 3, 5, 7, 9, 11, 13, 7} wide=zero[8]
KERNEL void shuffles(global int *in, global int *out, global float4 *wide)
{
    const int x = in[LANE];
    for (int turn = 0, sum = sub_group_rotate(x, 1); turn < 2; turn++) {
        float4 far = (float4)(0);
        if (!turn)
            far = intel_sub_group_shuffle((float4)(x), 8 + LANE);
        else
            wide[LANE] = far;
        out[LANE] = sum + from_below((float4)(x, 0, 0, 1)).x + sub_group_shuffle((uchar)x, 1);
    }
}

//@ test blocks: blocks 8/8 bytes=iota[128] longs=unset[16] sum=zero[8]
//@ expect: sum=iota[8, 120]
KERNEL void blocks(global uchar *bytes, global ulong *longs, global uint *sum)
{
    local uint tile[16] __attribute__((aligned(16)));
    uchar16 column = intel_sub_group_block_read_uc16(bytes);
    intel_sub_group_block_write_ul2(longs, (ulong2)(column.s0, column.sf));
    intel_sub_group_block_write2(tile, convert_uint2(intel_sub_group_block_read_ul2(longs)));
    sum[LANE] = intel_sub_group_block_read(tile + 8);
}

//@ test a local block overruns: local_block 8/8 start=12
KERNEL void local_block(int start)
{
    local uint tile[16] __attribute__((aligned(16)));
    intel_sub_group_block_write(tile + start, 1); //@ here: bounds "write: tile[12]"
}
