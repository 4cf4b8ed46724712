// Each way in which only part of a group can reach a barrier, and beside it a launch that splits the
// group harmlessly or not at all.

#define WAIT barrier(CLK_LOCAL_MEM_FENCE)

//@ test branch 1: branch 8/4 out=zero[8] n=3 waits=1
//@ test branch 2: branch 8/4 out=zero[8] n=3 waits=0
//@ expect: out={11, 11, 11, 12, 11, 11, 11, 12}
//@ test branch 3: branch 8/4 out=zero[8] n=4 waits=1
//@ expect: out={11, 11, 11, 11, 11, 11, 11, 11}
kernel void branch(global int *out, int n, int waits)
{
    int me = get_local_id(0), value = 2;
    if (me < n) {
        if (waits)
            WAIT; //@ here: barrier "3 of the group's 4 work-items found this true: me < n" count=6 test="branch 1"
        value = 1;
    }
    WAIT;
    out[get_global_id(0)] = value + 10;
}

//@ test early 1: early 8/4 out=zero[8] n=4
//@ expect: out={1, 0, 3, 2, 0, 0, 0, 0}
//@ test early 2: early 8/4 out=zero[8] n=5
kernel void early(global int *out, int n)
{
    int i = get_global_id(0), me = get_local_id(0);
    if (i >= n)
        return;
    local int tile[4];
    tile[me] = i;
    WAIT; //@ here: barrier "3 of the group's 4 work-items returned early: i >= n" id=4,0,0 count=1
    int other = tile[me ^ 1];
    WAIT;
    out[i] = other;
}

//@ test turns 1: turns 4/4 out=zero[4] n=8
//@ expect: out={4, 6, 8, 10}
//@ test turns 2: turns 4/4 out=zero[4] n=6
kernel void turns(global int *out, int n)
{
    int me = get_local_id(0);
#pragma unroll 1
    for (int i = me; i < n; i += 4) {
        WAIT; //@ here: barrier "2 of the group's 4 work-items found this true: i < n"
        out[me] += i;
    }
}

// The group splits before the first turn, and is smaller than a vector of llvmpipe's.
//@ test first_turn 1: first_turn 4/4 out=zero[4] waits=0
//@ expect: out={13, 12, 11, 10}
//@ test first_turn 2: first_turn 4/4 out=zero[4] waits=1
kernel void first_turn(global uint *out, int waits)
{
    uint me = get_local_id(0);
    for (uint i = 0; i < 3 - me; i++) {
        if (waits)
            WAIT; //@ here: barrier "3 of the group's 4 work-items found this true" count=3
        out[me]++;
    }
    out[me] += 10;
}

// To break in the last turn is no fault.
//@ test breaks 1: breaks 4/4 out=zero[4] n=6
//@ expect: out={12, 12, 11, 11}
//@ test breaks 2: breaks 4/4 out=zero[4] n=3
kernel void breaks(global int *out, int n)
{
    int me = get_local_id(0), turn = 0;
    do {
        WAIT; //@ here: barrier "1 of the group's 4 work-items left by a break" count=3
        if (turn * 4 + me >= n)
            break;
        out[me]++;
    } while (++turn < 2);
    WAIT;
    out[me] += 10;
}

// Those that do not continue could return, but do not, so all meet at the next turn's barrier.
//@ test continues 1: continues 4/4 out=zero[4] waits=0 last=9
//@ expect: out={3, 0, 3, 0}
//@ test continues 2: continues 4/4 out=zero[4] waits=1 last=9
//@ test continues 3: continues 4/4 out=zero[4] waits=0 last=1
kernel void continues(global int *out, int waits, int last)
{
    int me = get_local_id(0);
    for (int turn = 0; turn < 3; turn++) {
        WAIT; //@ here: barrier "2 of the group's 4 work-items returned early"
        if (me % 2)
            continue;
        if (waits)
            WAIT; //@ here: barrier "2 of the group's 4 work-items skipped the rest of the turn: me % 2"
        if (turn == last)
            return;
        out[me]++;
    }
}

//@ test cases 1: cases 4/4 d=iota[4] waits=9
//@ test cases 2: cases 4/4 d=fill[4, 1] waits=1
//@ expect: d={8, 8, 8, 8}
//@ test cases 3: cases 4/4 d=iota[4] waits=1
kernel void cases(global int *d, int waits)
{
    int me = get_local_id(0);
    switch (d[me]) {
    case 1:
        if (waits == 1)
            WAIT; //@ here: barrier "3 of the group's 4 work-items went another way than the first: d[me]"
        d[me] = 7;
    default:
        d[me]++;
    }
}

static int exchanged(local int *tile, int value)
{
    tile[get_local_id(0)] = value;
    WAIT; //@ here: barrier via=operators "true: me < n" //@ here: barrier "true: me == which"
    return tile[get_local_id(0) ^ 1];
}

//@ test operators 1: operators 4/4 d=iota[4] n=4 which=-1
//@ expect: d={1, 0, 3, 2}
//@ test operators 2: operators 4/4 d=iota[4] n=1 which=-1
//@ test operators 3: operators 4/4 d=iota[4] n=0 which=2
kernel void operators(global int *d, int n, int which)
{
    local int tile[4], other[4];
    int me = get_local_id(0);
    int value = me < n ? exchanged(tile, d[me]) : 0;
    d[me] = value + (me == which && exchanged(other, 1) > 5);
}

static int sum_to(global const int *in, int n, int waits)
{
    int sum = 0;
    for (int i = 0; i < n; i++) {
        if (in[i] == 4)
            return -sum;
        sum += in[i];
    }
    if (waits)
        WAIT; //@ here: barrier "1 of the group's 4 work-items returned early" function=sum_to
    return sum;
}

// The loop's turns differ, but nobody returns from it before the barrier.
//@ test helper 1: helper 4/4 in=iota[9, 1] out=zero[4] more=0 waits=1
//@ expect: out={0, 1, 3, 6}
//@ test helper 2: helper 4/4 in=iota[9, 1] out=zero[4] more=1 waits=0
//@ expect: out={1, 3, 6, -6}
//@ test helper 3: helper 4/4 in=iota[9, 1] out=zero[4] more=1 waits=1
kernel void helper(global const int *in, global int *out, int more, int waits)
{
    out[get_local_id(0)] = sum_to(in, get_local_id(0) + more, waits);
}

// A flag that the group shares may send whole groups either way.
//@ test flag: flag 8/4 out=zero[8]
//@ expect: out={0, 0, 0, 0, 3, 3, 3, 3}
kernel void flag(global int *out)
{
    local int left;
    if (!get_local_id(0))
        left = get_global_id(0) ? 3 : 0;
    WAIT;
    while (left) {
        WAIT;
        if (!get_local_id(0))
            left--;
        out[get_global_id(0)]++;
        WAIT;
    }
}

//@ test plane: plane 4x4/2x2 out=zero[16]
kernel void plane(global int *out)
{
    int x = get_local_id(0), y = get_local_id(1), edge = 0;
    if (x && y)
        edge = 1;
    if (!edge)
        WAIT; //@ here: barrier "3 of the group's 4 work-items found this true: !edge" count=12
    out[get_global_id(1) * 4 + get_global_id(0)] = 1;
}

//@ test copy 1: copy 4/4 in=iota[8, 1] out=zero[4] n=4 step=0
//@ expect: out={1, 2, 3, 4}
//@ test copy 2: copy 4/4 in=iota[8, 1] out=zero[4] n=2 step=0
kernel void copy(global const int *in, global int *out, int n, int step)
{
    local int tile[4];
    int me = get_local_id(0);
    if (me < n) {
        event_t done = async_work_group_copy(tile, in + step * me, 4, 0); //@ here: barrier "reaches async_work_group_copy" count=2
        wait_group_events(1, &done);
        out[me] = tile[me];
    }
}

// The group votes at the end of each turn, which the second continue must not skip.
//@ test a late continue: late_continue 4/4 out=zero[4] never=9
//@ expect: out={3, 0, 3, 0}
kernel void late_continue(global int *out, int never)
{
    int me = get_local_id(0);
    for (int i = 0; i < 3; i++) {
        WAIT;
        if (out[me] == never)
            continue;
        if (i == never)
            break;
        if (me & 1)
            continue;
        out[me]++;
    }
}
