// The work-group functions of OpenCL C 2.0 are collectives, and some give uniform values.
// needs: work-group-functions
// build: -cl-std=CL3.0

// run: total 4/4 i32[4] i32=4
// leaves 0: 10 10 10 10
// run: total 4/4 i32[4] i32=3
kernel void total(global int *d, int n)
{
    int me = get_local_id(0);
    if (me < n)
        d[me] = work_group_reduce_add(d[me]); // barrier: reaches work_group_reduce_add | count 3;
}

// run: spread 4/4 i32[4] i32=0
// leaves 0: 1 1 1 1
// run: spread 4/4 i32[4] i32=1
kernel void spread(global int *d, int step)
{
    int me = get_local_id(0);
    d[me] = work_group_broadcast(d[me], me * step); // barrier: argument 1 | count 3;
}
