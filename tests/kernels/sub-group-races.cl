// What a sub-group's barrier orders, and what it does not.
// PoCL 5 names cl_intel_subgroups too, but lacks its block functions.
//@ needs: cl_intel_subgroups_short cl_intel_required_subgroup_size
//@ options: -cl-std=CL3.0
//@ checks: default,race

#define KERNEL __attribute__((intel_reqd_sub_group_size(8))) kernel
#define ME (int)get_local_id(0)
#define WAIT sub_group_barrier(CLK_LOCAL_MEM_FENCE)

//@ test swap 1: swap 16/16 out=zero[16] mask=1 waits=3
//@ expect: out={1, 0, 3, 2, ...}
//@ test swap 2: swap 16/16 out=zero[16] mask=1 waits=2
//@ expect: fault race tile[ "with no barrier"
//@ test swap 3: swap 16/16 out=zero[16] mask=1 waits=1
//@ expect: fault race tile[ "with no barrier"
//@ test swap 4: swap 16/16 out=zero[16] mask=8 waits=3
//@ expect: fault race tile[ "different sub-groups"
KERNEL void swap(global int *out, int mask, int waits)
{
    local int tile[16];
    tile[ME] = ME;
    if (waits & 1)
        WAIT;
    out[ME] = tile[ME ^ mask];
    if (waits & 2)
        WAIT;
    tile[ME] = 0;
}

//@ test fence 1: fence 8/8 data=zero[8] out=zero[8] is_global=1
//@ expect: out={7, 6, 5, 4, 3, 2, 1, 0}
//@ test fence 2: fence 8/8 data=zero[8] out=zero[8] is_global=0
//@ expect: fault race "lacks CLK_GLOBAL_MEM_FENCE"
KERNEL void fence(global int *data, global int *out, int is_global)
{
    data[ME] = ME;
    sub_group_barrier(is_global ? CLK_GLOBAL_MEM_FENCE : CLK_LOCAL_MEM_FENCE);
    out[ME] = data[7 - ME];
}

// The first lane's second write meets the reads of the others, whichever came last.
//@ test readers 1: readers 16/16 out=zero[16] turns=300 waits=1
//@ expect: out=fill[16, 44850]
//@ test readers 2: readers 16/16 out=zero[16] turns=2 waits=0
//@ expect: fault race shared[
KERNEL void readers(global int *out, int turns, int waits)
{
    local int shared[2];
    int sum = 0;
    for (int turn = 0; turn < turns; turn++) {
        if (ME % 8 == 0)
            shared[ME / 8] = turn;
        WAIT;
        sum += shared[ME / 8];
        if (waits)
            WAIT;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    out[ME] = sum + shared[1 - ME / 8] - (turns - 1);
}

//@ test blocks 1: blocks 16/16 out=zero[32] pitch=16
//@ test blocks 2: blocks 16/16 out=zero[32] pitch=8
//@ expect: fault race out[
KERNEL void blocks(global uint *out, int pitch)
{
    intel_sub_group_block_write2(out + pitch * get_sub_group_id(), (uint2)(ME, 16 + ME));
}

//@ test block and lane 1: block_and_lane 8/8 data=zero[16] out=zero[8] mask=0
//@ expect: out=iota[8, 8]
//@ test block and lane 2: block_and_lane 8/8 data=zero[16] out=zero[8] mask=1
//@ expect: fault race data[
KERNEL void block_and_lane(global uint *data, global uint *out, int mask)
{
    data[8 + (ME ^ mask)] = 8 + ME;
    out[ME] = intel_sub_group_block_read2(data).y;
}

//@ test scope 1: scope 16/16 counts=zero[2] shift=3
//@ expect: counts={8, 8}
//@ test scope 2: scope 16/16 counts=zero[2] shift=4
//@ expect: fault race counts[0] "in another sub-group"
KERNEL void scope(global atomic_int *counts, int shift)
{
    atomic_fetch_add_explicit(counts + (ME >> shift), 1, memory_order_relaxed, memory_scope_sub_group);
}

//@ test the last sub-group to finish adds up: last_adds 32/8 parts=zero[32] done={0} total={0}
//@ expect: total={32}
KERNEL void last_adds(global int *parts, global atomic_int *done, global int *total)
{
    parts[get_global_id(0)] = 1;
    sub_group_barrier(CLK_GLOBAL_MEM_FENCE);
    int ticket = sub_group_broadcast(ME ? 0 : atomic_fetch_add(done, 1), 0);
    sub_group_barrier(CLK_GLOBAL_MEM_FENCE);
    int sum = 0;
    for (int i = ME; ticket == 3 && i < 32; i += 8)
        sum += parts[i];
    if (sum)
        atomic_add(total, sum);
}
