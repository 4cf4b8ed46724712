// A twin has its original's sub-groups, however the driver lays them over a work-group.
//@ needs: cl_intel_subgroups
//@ options: -cl-std=CL3.0
//@ checks: all
#include "assert.cl"

//@ test sizes add up: count 24/24 place=zero[1] total={0}
//@ expect: total={24}
//@ test in a wider group too: count 128/64 place=zero[1] total={0}
//@ expect: total={128}
kernel void count(global const int *place, global int *total)
{
    int members = sub_group_reduce_add(1 + place[place[0]]);
    assert(members == get_sub_group_size());
    if (!get_sub_group_local_id())
        atomic_add(total, members);
}

//@ test a sub-group of a 2-D group shares a row: reverse 6x3/6x3 out=zero[18]
kernel void reverse(global int *out)
{
    local int rows[18][32];
    uint lane = get_sub_group_local_id();
    rows[get_sub_group_id()][lane] = lane;
    sub_group_barrier(CLK_LOCAL_MEM_FENCE);
    out[get_local_linear_id()] = rows[get_sub_group_id()][get_sub_group_size() - 1 - lane];
}

//@ test a required size beyond any vector: wide 64/64 place=zero[1] out=zero[64]
//@ needs: cl_intel_required_subgroup_size
//@ expect: out=fill[64, 32]
__attribute__((intel_reqd_sub_group_size(32))) kernel void wide(global const int *place, global int *out)
{
    out[get_global_id(0)] = sub_group_reduce_add(1 + place[place[0]]);
}
