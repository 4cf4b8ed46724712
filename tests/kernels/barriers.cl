// Barriers that not every group reaches, with branches on the id after them. PoCL miscompiles
// such twins without their joins, and some of the originals too.
//@ prove: never

// A kernel may do this, and the twin needs an extension on PoCL.
#pragma OPENCL EXTENSION all : disable

#define WAIT barrier(CLK_LOCAL_MEM_FENCE)

//@ test conditional: conditional 4/4 in=iota[4, 1] out=zero[4]
//@ expect: out={0, 3, 2, 1}
kernel void conditional(global const int *in, global int *out)
{
    local int tile[4];
    int me = get_local_id(0);
    tile[me] = in[me];
    if (in[3] > 2) {
        WAIT;
        if (me > 0)
            out[me] = tile[3 - me];
    }
}

// The only branch after the barrier is a guard's.
//@ test faulty: faulty 4/4 in=iota[4, 1] out=zero[3]
//@ expect: out={11, 12, 13}
kernel void faulty(global const int *in, global int *out)
{
    int me = get_local_id(0);
    if (in[3] > 2) {
        WAIT;
        out[me] = in[me]; //@ here: bounds "write: out[3]" id=3,0,0 count=1
    }
    if (me < 3)
        out[me] += 10;
}

//@ test returns: returns 8/4 active=iota[2] out=zero[8]
//@ expect: out={0, 0, 0, 0, 0, 1, 0, 3}
kernel void returns(global const int *active, global int *out)
{
    if (!active[get_group_id(0)])
        return;
    WAIT;
    if (get_local_id(0) % 2 == 0)
        return;
    out[get_global_id(0)] = get_local_id(0);
}

static int odd_ones(global const int *in, int me)
{
    if (!in[0])
        return -1;
    WAIT;
    if (me % 2 == 0)
        return 0;
    return in[me];
}

//@ test helper: helper 4/4 in=iota[4, 1] out=zero[4]
//@ expect: out={1, 4, 3, 8}
kernel void helper(global const int *in, global int *out)
{
    int me = get_local_id(0);
    out[me] = in[1] ? odd_ones(in, me) + in[me] : 9;
}

//@ test continues: continues 4/4 in=iota[4] out=zero[4]
//@ expect: out={0, 3, 0, 3}
kernel void continues(global const int *in, global int *out)
{
    int me = get_local_id(0);
#pragma unroll 1
    for (int turn = 0; turn < in[3]; turn++) {
        if (!in[turn])
            continue;
        WAIT;
        if (me % 2 == 0)
            continue;
        out[me] += in[turn];
    }
}

// PoCL 7 would give the first work-item of each group a wrong global id.
//@ test first_ids: first_ids 8/4 in=iota[4] out=zero[8]
//@ expect: out={11, 13, 15, 17, 19, 21, 23, 25}
kernel void first_ids(global const int *in, global int *out)
{
    uint me = get_global_id(0);
    if (!in[1])
        return;
    WAIT;
    for (int turn = 0; turn < in[3]; turn++) {
        if (!in[turn])
            continue;
        WAIT;
        out[get_global_id(0)] += me;
    }
    out[get_global_id(0)] += 11;
}

//@ test labels: labels 4/4 in=iota[4, 1] out=zero[4]
//@ expect: out={100, 111, 110, 110}
kernel void labels(global const int *in, global int *out)
{
    int me = get_local_id(0);
    switch (in[0]) {
    case 1:
        WAIT;
        if (me != 1)
            break;
        out[me]++;
        break;
    default:
        out[me] = 7;
    }
    if (!in[1])
        goto last;
    WAIT;
    int step = 10;
    if (me)
        out[me] += step;
last:
    out[me] += 100;
}

// A barrier that nobody reaches may stand under any condition, so a join must not be a barrier.
//@ test unreached: unreached 4/4 in=iota[4] out=zero[4]
//@ expect: out={1, 2, 1, 2}
kernel void unreached(global const int *in, global int *out)
{
    int me = get_local_id(0);
    if (me % 2) {
        if (in[0])
            WAIT;
        out[me]++;
    }
    out[me]++;
}

// The shape of ViennaCL's product of two sparse matrices.
//@ test rows: rows 32/32 starts=iota[3] lengths=fill[1, 5] out=zero[5] rows=1 wide=2
//@ expect: out={100, 101, 102, 103, 104}
kernel void rows(global const uint *starts, global const uint *lengths, global uint *out, uint rows, uint wide)
{
    local uint front[32];
    uint me = get_local_id(0);
    for (uint row = 0; row < rows; row++) {
        uint at = starts[row] + me;
        if (wide + starts[row] > 1) {
            uint held = 0, size = 0;
            while (1) {
                barrier(CLK_LOCAL_MEM_FENCE);
                front[me] = size + me;
                barrier(CLK_LOCAL_MEM_FENCE);
                if (me < 1) front[me] = min(front[me], front[me + 1]);
                barrier(CLK_LOCAL_MEM_FENCE);
                if (front[0] == lengths[row]) break;
                barrier(CLK_LOCAL_MEM_FENCE);
                held = me == size ? 100 + front[0] : held;
                size++;
            }
            if (me < size)
                out[at] = held;
        } else {
            for (uint i = me; i < lengths[row]; i += get_local_size(0)) {
                out[at] = 7;
                at += get_local_size(0);
            }
        }
    }
}
