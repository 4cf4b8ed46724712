// Faults that a careless proof would drop the checks of.
//@ options: -w
//@ prove: always

static int step_of(int mode)
{
    if (mode == 1)
        return 1;
    if (mode == 2)
        return 2;
}

//@ test no_step: no_step 1 a=iota[8, 1] mode=0 from=8
kernel void no_step(global int *a, int mode, int from)
{
    for (int i = from; i < 100;) {
        a[i] = 1; //@ here: bounds a[8]
        if (mode == 0)
            break;
        i += step_of(mode);
    }
}

//@ test no_return: no_return 1 a=iota[8, 1] mode=0 at=8
kernel void no_return(global int *a, int mode, int at)
{
    a[at + (step_of(mode) & 0)] = 1; //@ here: bounds a[8]
}

//@ test folded: folded 1 a=iota[2, 1]
kernel void folded(global int *a)
{
    const int minus = -1;
    a[0] = INT_MIN / minus; //@ here: division "division overflows"
    a[1] = INT_MAX / minus;
}
