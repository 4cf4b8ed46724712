// Each way in which only part of a sub-group can reach one of its functions, and beside it a launch
// that splits the sub-group harmlessly or not at all.
// PoCL 5 names cl_intel_subgroups too, but lacks its block functions.
//@ needs: cl_intel_subgroups_short cl_intel_required_subgroup_size
//@ options: -cl-std=CL3.0

#define KERNEL __attribute__((intel_reqd_sub_group_size(8))) kernel
#define LANE (int)get_sub_group_local_id()

//@ test branch 1: branch 16/16 out=zero[16] n=3 sums=1
//@ test branch 2: branch 8/8 out=zero[8] n=3 sums=0
//@ expect: out={1, 1, 1, 2, 2, 2, 2, 2}
//@ test branch 3: branch 16/16 out=zero[16] n=8 sums=1
//@ expect: out=fill[16, 8]
KERNEL void branch(global int *out, int n, int sums)
{
    int value = 2;
    if (LANE < n) {
        value = 1;
        if (sums)
            value = sub_group_reduce_add(1); //@ here: barrier "only part of a sub-group" "3 of the sub-group's 8 work-items found this true" count=6 test="branch 1"
    }
    out[get_global_id(0)] = value;
}

// Only the last sub-group splits.
//@ test early 1: early 16/16 out=zero[16] n=13
//@ test early 2: early 16/16 out=zero[16] n=16
//@ expect: out=fill[16, 1]
KERNEL void early(global int *out, int n)
{
    int i = get_global_id(0);
    if (i >= n)
        return;
    out[i] = sub_group_any(i % 8 == 2); //@ here: barrier "3 of the sub-group's 8 work-items returned early: i >= n" count=5 test="early 1"
}

int wait_and_count(int turns)
{
    sub_group_barrier(CLK_LOCAL_MEM_FENCE); //@ here: barrier "4 of the sub-group's 8 work-items found this true: i < n" via=turns test="turns 1"
    return turns + 1;
}

//@ test turns 1: turns 8/8 out=zero[8] n=12
//@ test turns 2: turns 8/8 out=zero[8] n=16
//@ expect: out=fill[8, 2]
KERNEL void turns(global int *out, int n)
{
    int count = 0;
    for (int i = LANE; i < n; i += 8)
        count = wait_and_count(count);
    out[LANE] = count;
}

//@ test leave 1: leave 8/8 out=zero[8] when=0
//@ test leave 2: leave 8/8 out=zero[8] when=1
//@ expect: out={2, 4, 6, 8, 10, 13, 15, 17}
KERNEL void leave(global int *out, int when)
{
    for (int turn = 0; turn < 2; turn++) {
        out[LANE] += sub_group_scan_inclusive_add(1); //@ here: barrier "5 of the sub-group's 8 work-items left by a break" test="leave 1"
        if (turn == when && LANE < 5)
            break;
        out[LANE] += turn;
    }
}

//@ test either 1: either 8/8 out=zero[8] n=1
//@ test either 2: either 8/8 out=zero[8] n=0
//@ expect: out=fill[8, 7]
KERNEL void either(global int *out, int n)
{
    out[LANE] = LANE < n ? 0 : sub_group_reduce_max(LANE); //@ here: barrier count=7 test="either 1"
}

//@ test source 1: source 8/8 out=zero[8] mask=1
//@ test source 2: source 8/8 out=zero[8] mask=0
//@ expect: out=fill[8, 2]
KERNEL void source(global int *out, int mask)
{
    out[LANE] = sub_group_broadcast(LANE, 2 + (LANE & mask)); //@ here: barrier "a sub-group disagrees on argument 1" "4 of the sub-group's 8" test="source 1"
}

// The work-group votes here, and the first call that is missed is the sub-group's.
//@ test both 1: both 8/8 out=zero[8] n=6
//@ test both 2: both 8/8 out=zero[8] n=8
//@ expect: out=fill[8, 8]
KERNEL void both(global int *out, int n)
{
    if (LANE >= n)
        return;
    int sum = sub_group_reduce_add(1); //@ here: barrier "only part of a sub-group" "2 of the group's 8 work-items returned early" test="both 1"
    barrier(CLK_LOCAL_MEM_FENCE);
    out[LANE] = sum;
}

//@ test whole sub-groups may skip a block write: blocks 16/16 out=zero[16] rows={0, 1}
//@ expect: out={0, 0, 0, 0, 0, 0, 0, 0, 5, 5, 5, 5, 5, 5, 5, 5}
KERNEL void blocks(global uint *out, global int *rows)
{
    int row = (int)get_local_id(0) / 8;
    for (int i = 0; i < rows[row]; i++)
        intel_sub_group_block_write(out + 8 * row, 5);
}

// PoCL cannot run what follows, with classert or without.
//@ needs: cl_khr_subgroup_non_uniform_arithmetic
#ifdef cl_khr_subgroup_non_uniform_arithmetic

//@ test whole sub-groups go different ways: rows 24/24 out=zero[3] counts={2, 0, 1}
//@ expect: out={16, 0, 8}
KERNEL void rows(global int *out, global int *counts)
{
    int row = (int)get_local_id(0) / 8, sum = 0;
    if (!counts[row])
        return;
    for (int i = 0; i < counts[row]; i++)
        sum += sub_group_reduce_add(1);
    if (!LANE)
        out[row] = sum;
}

//@ test the work-group splits between its sub-groups: halves 16/16 out=zero[16] n=8 waits=0
//@ expect: out={8, 8, 8, 8, 8, 8, 8, 8, 0, 0, 0, 0, 0, 0, 0, 0}
//@ test and within one: halves 16/16 out=zero[16] n=10 waits=0
KERNEL void halves(global int *out, int n, int waits)
{
    if (get_local_id(0) < n) {
        out[get_local_id(0)] = sub_group_reduce_add(1); //@ here: barrier "only part of a sub-group" count=2 test="and within one"
        if (waits)
            barrier(CLK_LOCAL_MEM_FENCE);
    }
}

//@ test a part may call the non-uniform functions: some 8/8 out=zero[8]
//@ expect: out={7, 0, 6, 0, 10, 0, 10, 0}
KERNEL void some(global int *out)
{
    if (LANE % 2 == 0)
        out[LANE] = sub_group_non_uniform_reduce_add(1) + sub_group_elect() +
                    sub_group_shuffle(LANE | 2, LANE ^ 2);
}

//@ test a part writes a block: part_of_block 8/8 out=zero[16] n=4 mask=0
//@ expect: fault barrier "only part of a sub-group"
//@ test each has a block of its own: part_of_block 8/8 out=zero[16] n=8 mask=4
//@ expect: fault barrier "disagrees on argument 0"
KERNEL void part_of_block(global uint *out, int n, int mask)
{
    if (LANE < n)
        intel_sub_group_block_write(out + (LANE & mask), 1);
}
#endif
