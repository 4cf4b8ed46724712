// Votes, joins and the copies for a group that has split, with every other check written into them.
// With all checks at once, rusticl warns of a kernel argument that is read under a condition.
// except: llvmpipe
// classert: --checks=all --timeout 100

static int exchanged(local int *tile, int value)
{
    tile[get_local_id(0)] = value;
    barrier(CLK_LOCAL_MEM_FENCE); // barrier: 1 of the group's 4 work-items returned early
    return tile[get_local_id(0) ^ 1];
}

// run: pairs 4/4 i32[4] i32=4 i32=1
// leaves 0: 2 1 4 3
// run: pairs 4/4 i32[4] i32=3 i32=0
// leaves 0: 7 7 7 4
// run: pairs 4/4 i32[4] i32=3 i32=2
kernel void pairs(global int *d, int n, int mode)
{
    int me = get_local_id(0), value = 7;
    if (me >= n)
        return;
    local int tile[4];
    if (mode)
        value = exchanged(tile, d[me]);
    if (mode < 2)
        d[me] = value;
}
