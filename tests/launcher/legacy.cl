/* The kernels of legacy.c, with one fault of each kind. NEWER adds a fault beside some of them. */
#include "assert.cl"

static int share(int total, int parts)
{
    return total / parts; // @division
}

/* With four elements and n = 4. */
kernel void alone(global int *a, global int *fixed, global int *fresh, int n)
{
    assert(n * 2 == '#' && sizeof(" #{0} [1](2) it's \"a=\\*\"") > 0); // @assert
    a[n * 1] = 1; // @bounds
    fixed[0] = 1;
    a[0] = share(8, n - 4); // @call
    a[1] = 1.0f / (n - 4) > 1;
    a[2] = n * INT_MAX;
    a[3] = fresh[0] ? 1 : 2;
#ifdef NEWER
    a[n * 2 * 1] = 1; // @newer
    a[0] = a[n * 1];  // @newer
#endif
}

kernel void together(global int *a)
{
    local int tile[4];
    int me = get_local_id(0);
    tile[me] = me; // @written
    a[me] = tile[me ^ 1]; // @read
    if (me < 2)
        barrier(CLK_LOCAL_MEM_FENCE);
#ifdef NEWER
    if (me > 2)
        barrier(CLK_LOCAL_MEM_FENCE); // @newer
#endif
}

kernel void endless(volatile global int *a)
{
    while (a[0] < 100)
        continue;
}
