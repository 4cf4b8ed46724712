// Votes, joins and the copies for a group that has split, with every other check written into them.
// With all checks at once, rusticl warns of a kernel argument that is read under a condition.
//@ except: llvmpipe
//@ checks: all //@ timeout: 100

static int exchanged(local int *tile, int value)
{
    tile[get_local_id(0)] = value;
    barrier(CLK_LOCAL_MEM_FENCE); //@ here: barrier "1 of the group's 4 work-items returned early"
    return tile[get_local_id(0) ^ 1];
}

//@ test pairs 1: pairs 4/4 d=iota[4, 1] n=4 mode=1
//@ expect: d={2, 1, 4, 3}
//@ test pairs 2: pairs 4/4 d=iota[4, 1] n=3 mode=0
//@ expect: d={7, 7, 7, 4}
//@ test pairs 3: pairs 4/4 d=iota[4, 1] n=3 mode=2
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
