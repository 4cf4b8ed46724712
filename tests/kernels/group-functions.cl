// The work-group functions of OpenCL C 2.0 are collectives, and some give uniform values.
//@ needs: work-group-functions
//@ options: -cl-std=CL3.0

//@ test total 1: total 4/4 d=iota[4, 1] n=4
//@ expect: d={10, 10, 10, 10}
//@ test total 2: total 4/4 d=iota[4, 1] n=3
kernel void total(global int *d, int n)
{
    int me = get_local_id(0);
    if (me < n)
        d[me] = work_group_reduce_add(d[me]); //@ here: barrier "reaches work_group_reduce_add" count=3
}

//@ test spread 1: spread 4/4 d=iota[4, 1] step=0
//@ expect: d={1, 1, 1, 1}
//@ test spread 2: spread 4/4 d=iota[4, 1] step=1
kernel void spread(global int *d, int step)
{
    int me = get_local_id(0);
    d[me] = work_group_broadcast(d[me], me * step); //@ here: barrier "argument 1" count=3
}
