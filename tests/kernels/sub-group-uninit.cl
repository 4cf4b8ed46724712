// Unwritten values go from lane to lane as the values do.
// PoCL 5 names cl_intel_subgroups too, but lacks its block functions.
//@ needs: cl_intel_subgroups_short cl_intel_required_subgroup_size cl_khr_subgroup_shuffle
//@ options: -cl-std=CL3.0
//@ checks: default,uninit

#define KERNEL __attribute__((intel_reqd_sub_group_size(8))) kernel
#define LANE (int)get_sub_group_local_id()

//@ test broadcast 1: broadcast 8/8 out=zero[8] from=0
//@ expect: out=fill[8, 6]
//@ test broadcast 2: broadcast 8/8 out=zero[8] from=1
//@ expect: fault uninit first count=8
KERNEL void broadcast(global int *out, int from)
{
    int first;
    if (!LANE)
        first = 5;
    out[LANE] = sub_group_broadcast(first, from) + 1;
}

//@ test sum 1: sum 8/8 out=zero[2] n=8 lane=0
//@ expect: out={8, 0}
//@ test sum 2: sum 8/8 out=zero[2] n=7 lane=0
//@ expect: fault uninit part id=0,0,0
//@ test sum 3: sum 8/8 out=zero[2] n=3 lane=3
//@ expect: out={0, 3}
//@ test sum 4: sum 8/8 out=zero[2] n=3 lane=4
//@ expect: fault uninit part id=4,0,0
KERNEL void sum(global float *out, int n, int lane)
{
    float part;
    if (LANE < n)
        part = 1;
    float all = sub_group_reduce_add(part), before = sub_group_scan_exclusive_add(part);
    if (LANE == lane)
        out[lane > 0] = lane ? before : all;
}

//@ test shuffle 1: shuffled 8/8 out=zero[8] mask=6
//@ expect: out={1, 1, 3, 3, 5, 5, 7, 7}
//@ test shuffle 2: shuffled 8/8 out=zero[8] mask=7
//@ expect: fault uninit even count=4
KERNEL void shuffled(global int *out, int mask)
{
    int even;
    if (LANE % 2 == 0)
        even = LANE;
    out[LANE] = sub_group_shuffle(even, LANE & mask) + 1;
}

//@ test blocks 1: fill 8/8 data=unset[24]
//@ then: twice 8/8 data=data out=zero[8] start=0
//@ expect: out=fill[8, 4]
//@ test blocks 2: fill 8/8 data=unset[24]
//@ then: twice 8/8 data=data out=zero[8] start=4
//@ expect: fault uninit data[ count=4
KERNEL void fill(global uint *data)
{
    intel_sub_group_block_write2(data, (uint2)(1, 2));
}

KERNEL void twice(global const uint *data, global uint *out, int start)
{
    out[LANE] = 2 * intel_sub_group_block_read2(data + start).y;
}
