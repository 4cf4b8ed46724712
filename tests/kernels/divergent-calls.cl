// Arguments that a group must agree on, a kernel with no local memory to spare, and a function in
// which the group cannot vote.
// misuses the device
//@ timeout: 100

//@ test disagree 1: disagree 4/4 in=iota[8, 1] out=zero[4] n=4 step=0
//@ expect: out={1, 2, 3, 4}
//@ test disagree 2: disagree 4/4 in=iota[8, 1] out=zero[4] n=4 step=1
kernel void disagree(global const int *in, global int *out, int n, int step)
{
    local int tile[4];
    int me = get_local_id(0);
    if (me < n) {
        event_t done = async_work_group_copy(tile, in + step * me, 4, 0); //@ here: barrier "argument 1" "3 of the group's 4" count=3
        wait_group_events(1, &done);
        out[me] = tile[me];
    }
}

// This is all the local memory that Oclgrind and rusticl have.
//@ test full 1: full 8/4 out=zero[8] n=4
//@ expect: out={11, 10, 13, 12, 0, 0, 0, 0}
//@ test full 2: full 8/4 out=zero[8] n=6
kernel void full(global int *out, int n)
{
    int i = get_global_id(0), me = get_local_id(0);
    local int tile[8192];
    tile[me] = 10 + i;
    if (i >= n)
        return;
    barrier(CLK_LOCAL_MEM_FENCE); //@ here: barrier "2 of the group's 4 work-items returned early"
    while (out[i] < tile[me ^ 1])
        out[i]++;
}

//@ test jumps: jumps 4/4 out=zero[4]
//@ expect: out={1, 1, 1, 1}
kernel void jumps(global int *out)
{
    if (out[get_local_id(0)]) //@ here: unchecked "not looked for in jumps" "a goto"
        goto end;
    barrier(CLK_GLOBAL_MEM_FENCE);
end:
    out[get_local_id(0)]++;
}
