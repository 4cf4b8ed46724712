// Faults that a careless proof would drop the checks of.
// build: -w
// classert: --prove=always

static int step_of(int mode)
{
    if (mode == 1)
        return 1;
    if (mode == 2)
        return 2;
}

// run: no_step 1 i32[8] i32=0 i32=8
kernel void no_step(global int *a, int mode, int from)
{
    for (int i = from; i < 100;) {
        a[i] = 1; // bounds: a[8]
        if (mode == 0)
            break;
        i += step_of(mode);
    }
}

// run: no_return 1 i32[8] i32=0 i32=8
kernel void no_return(global int *a, int mode, int at)
{
    a[at + (step_of(mode) & 0)] = 1; // bounds: a[8]
}

// run: folded 1 i32[2]
kernel void folded(global int *a)
{
    const int minus = -1;
    a[0] = INT_MIN / minus; // division: division overflows
    a[1] = INT_MAX / minus;
}
