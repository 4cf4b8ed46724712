#include "assert.cl"

static int share(int total, int parts)
{
    return total / parts;
}

/* With four elements and n = 4, each of four kinds has one fault. */
kernel void faulty(global int *a, int n)
{
    assert(n < 4);
    a[n] = 1;
    a[0] = share(8, n - 4);
    a[1] = 1.0f / (n - 4) > 1;
}

kernel void other(global int *a, int n)
{
    a[n] = 2;
}

kernel void chatty(void)
{
    PRINT("first %d", (int)get_global_id(0));
    PRINT("second");
}
