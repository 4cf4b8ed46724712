// Broadcasts and shuffles from a lane that a sub-group lacks, and block reads and writes.
// PoCL 5 names cl_intel_subgroups too, but lacks its block functions.
//@ needs: cl_intel_subgroups_short cl_intel_required_subgroup_size cl_khr_subgroup_shuffle
//@ options: -cl-std=CL3.0

#define KERNEL __attribute__((intel_reqd_sub_group_size(8))) kernel
#define LANE (int)get_sub_group_local_id()

//@ test broadcast 1: broadcast 8/8 out=zero[8] from=8
//@ test broadcast 2: broadcast 8/8 out=zero[8] from=7
//@ expect: out=fill[8, 7]
KERNEL void broadcast(global int *out, int from)
{
    out[LANE] = sub_group_broadcast(LANE, from); //@ here: bounds "lane 8 of a sub-group" "size is 8" count=8 test="broadcast 1"
}

//@ test neighbour 1: neighbour 8/8 out=zero[8] n=8 patches=0
//@ test neighbour 2: neighbour 8/8 out=zero[8] n=7 patches=0
//@ expect: out={1, 1, 1, 1, 1, 1, 1, 0}
//@ test neighbour 3: neighbour 8/8 out=zero[8] n=8 patches=1
//@ expect: out=fill[8, 1]
KERNEL void neighbour(global int *out, int n, int patches)
{
    int next = sub_group_shuffle(LANE, LANE + 1); //@ here: bounds "lane 8" id=7,0,0 count=1 test="neighbour 1"
    if (patches && LANE == 7)
        next = 8;
    int rise = next - LANE;
    if (LANE < n)
        out[LANE] = rise;
}

float butterfly(float x, int width)
{
    for (int mask = width / 2; mask; mask /= 2)
        x += sub_group_shuffle_xor(x, mask); //@ here: bounds "lane 8" via=total test="total 1"
    return x;
}

//@ test total 1: total 8/8 out=zero[1] width=16
//@ test total 2: total 8/8 out=zero[1] width=8
//@ expect: out={28}
KERNEL void total(global float *out, int width)
{
    float sum = butterfly(LANE, width);
    if (!LANE)
        *out = sum;
}

//@ test arrays 1: arrays 8/8 out=zero[8] mask=8
//@ test arrays 2: arrays 8/8 out=zero[8] mask=1
//@ expect: out={1, 1, 5, 5, 9, 9, 13, 13}
KERNEL void arrays(global int *out, int mask)
{
    int sums[2] = {LANE, 0};
    for (int i = 0; i < 2; i++)
        sums[i] += intel_sub_group_shuffle_xor(sums[i], mask); //@ here: bounds test="arrays 1"
    out[LANE] = sums[0] + sums[1];
}

//@ test the ways to drop a value: drops 8/8 out=zero[40] first=zero[1]
//@ expect: first={28}
KERNEL void drops(global int *out, global int *first)
{
    int before = sub_group_shuffle(LANE, LANE - 1), keeps = LANE > 0, sum = LANE;
    out[LANE] = LANE ? before : 0;
    out[8 + LANE] = select(0, before, LANE);
    out[16 + LANE] = before * keeps + (before & -keeps) + mad24(before, keeps, 1);
    out[24 + LANE] = (!LANE || before != LANE) + ((LANE == 0) | (before != LANE));
    for (int distance = 4; distance; distance /= 2)
        sum += sub_group_shuffle(sum, LANE + distance);
    out[32 + LANE] = sub_group_broadcast(sum, 0);
    if (!LANE)
        *first = sum;
}

//@ test a sum, after a vote: rises 8/8 out={1} distance=1
KERNEL void rises(global int *out, int distance)
{
    if (!*out)
        return;
    int rise = sub_group_shuffle(LANE, LANE + distance) - LANE; //@ here: bounds "lane 8" test="a sum, after a vote"
    *out = sub_group_reduce_min(rise);
}

int plus(int a, int b)
{
    return a + b;
}

int second_if(bool wanted, int a, int b)
{
    return wanted ? b : a;
}

//@ test helpers 1: helpers 8/8 out=zero[8] mask=8
//@ test helpers 2: helpers 8/8 out=zero[8] mask=1
//@ expect: out={2, 3, 8, 9, 14, 15, 20, 13}
KERNEL void helpers(global int *out, int mask)
{
    int sum = plus(LANE, sub_group_shuffle(LANE, LANE ^ mask)); //@ here: bounds count=8 test="helpers 1"
    out[LANE] = sum + second_if(LANE < 7, 0, sub_group_shuffle(LANE, LANE + 1));
}

//@ test an index 1: as_index 8/8 out=zero[9] n=8
//@ test an index 2: as_index 8/8 out=zero[9] n=7
//@ expect: out={0, 1, 1, 1, 1, 1, 1, 1, 0}
KERNEL void as_index(global int *out, int n)
{
    int next = sub_group_shuffle(LANE, LANE + 1); //@ here: bounds "lane 8" count=1 test="an index 1"
    if (LANE < n)
        out[next & 7] = 1;
}

// Code for sub-groups of 16 keeps the larger of two values. The last lane's neighbour is no fault.
//@ test a branch 1: larger 8/8 out=zero[8] mask=8
//@ test a branch 2: larger 8/8 out=zero[8] mask=1
//@ expect: out={1, 1, 3, 3, 5, 5, 7, 7}
KERNEL void larger(global int *out, int mask)
{
    int most = LANE, other = sub_group_shuffle_xor(most, mask); //@ here: bounds "size is 8" count=8 test="a branch 1"
    if (other > most)
        most = LANE ^ mask;
    if (sub_group_shuffle(LANE, LANE + 1) < 0 && LANE < 7)
        most = -1;
    out[LANE] = most;
}

//@ test two values 1: two_values 8/8 out=zero[8] distance=9
//@ test two values 2: two_values 8/8 out=zero[8] distance=8
//@ expect: out=iota[8, 8]
KERNEL void two_values(global uint *out, int distance)
{
    uint lane = LANE;
    out[LANE] = intel_sub_group_shuffle_down(lane, lane + 8, distance); //@ here: bounds "lane 16" count=1 test="two values 1"
}

//@ test copy 1: copy 16/16 in=iota[31] out=zero[32] shift=0
//@ expect: fault bounds "read: in[16]" "64 bytes" count=8
//@ test copy 2: copy 16/16 in=iota[32] out=zero[31] shift=0
//@ expect: fault bounds "write: out[16]"
//@ test copy 3: copy 16/16 in=iota[32] out=zero[36] shift=1
//@ expect: fault bounds "misaligned write"
//@ test copy 4: copy 16/16 in=iota[32] out=zero[32]:ro shift=0
//@ expect: fault access "read-only"
//@ test copy 5: copy 16/16 in=iota[32] out=zero[32] shift=0
//@ expect: out=iota[32]
KERNEL void copy(global const uint *in, global uint *out, int shift)
{
    int start = 16 * get_sub_group_id();
    intel_sub_group_block_write2(out + start + shift, intel_sub_group_block_read2(in + start));
}

// Its start is in the buffer, which must not be taken for a proof.
//@ test a block at a known place: known_place 8/8 in=zero[15] out=zero[8]
KERNEL void known_place(global const uint *in, global uint *out)
{
    out[get_local_id(0)] = intel_sub_group_block_read(in + 8); //@ here: bounds "read: in[8]" count=8
}

//@ needs: cl_khr_subgroup_shuffle_relative cl_khr_subgroup_non_uniform_arithmetic
#ifdef cl_khr_subgroup_shuffle_relative

//@ test a scan: scan 8/8 out=zero[8] guarded=1
//@ expect: out=iota[8, 1]
//@ test a scan with no test: scan 8/8 out=zero[8] guarded=0
KERNEL void scan(global int *out, int guarded)
{
    int sum = 1;
    for (int distance = 1; distance < 8; distance *= 2) {
        int earlier = sub_group_shuffle_up(sum, distance); //@ here: bounds "lane -" count=4 test="a scan with no test"
        if (!guarded || LANE >= distance)
            sum += earlier;
    }
    out[LANE] = sum;
}

//@ test the last sub-group is smaller: last 12/12 out=zero[12]
KERNEL void last(global int *out)
{
    out[get_local_id(0)] = sub_group_shuffle_xor(LANE, 4); //@ here: bounds "size is 4" count=4
}

//@ test absent 1: absent 8/8 out=zero[8] n=5
//@ test absent 2: absent 8/8 out=zero[8] n=6
//@ expect: out={1, 0, 3, 2, 5, 4, 0, 0}
KERNEL void absent(global int *out, int n)
{
    if (LANE < n)
        out[LANE] = sub_group_shuffle_xor(LANE, 1); //@ here: bounds "lane 5" "does not make this call" count=1 test="absent 1"
}
#endif
