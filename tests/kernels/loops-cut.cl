// After a fault, a loop is cut at the turn that docs/checks.md states, and the report names it.
// Each loop gives up by itself after LIMIT turns, so one that is not cut fails and does not hang.
// llvmpipe ends every loop after 65,535 turns, long before classert would.
//@ except: llvmpipe
//@ options: -Werror -DLIMIT=1100000

// The second loop is cut sooner, because one has been cut already.
//@ test plain: plain 1 a=zero[2] at=2
//@ expect: a={1048575, 1023}
kernel void plain(global int *a, int at)
{
    int found = a[at]; //@ here: bounds "read: a[2]" "loops-cut.cl:14 did not end" "was cut short"
    int first = 0, second = 0;
    while (!found)
        found = ++first == LIMIT;
    for (found = 0; !found;)
        found = ++second == LIMIT;
    a[0] = first;
    a[1] = second;
}

//@ test jumping: jumping 1 a=zero[1] divisor=0
//@ expect: a={1048576}
kernel void jumping(global int *a, int divisor)
{
    int step = 1 / divisor; //@ here: division "by zero" "loops-cut.cl:30 did not end" "was cut short"
    int turns = 0;
again:
    if (++turns != LIMIT && !step)
        goto again;
    a[0] = turns;
}

// Only one work-item has the fault, and its whole group leaves the loop in the same turn.
//@ test together: together 2/2 a=zero[2] at=1
//@ expect: a={1048575, 1048575}
kernel void together(global int *a, int at)
{
    int me = get_local_id(0), turns = 0, done = 0;
    int start = a[at * 2 * me]; //@ here: bounds a[2] id=1,0,0 "loops-cut.cl:41 did not end"
    while (!done) {
        barrier(CLK_GLOBAL_MEM_FENCE);
        done = ++turns == LIMIT;
    }
    a[me] = start + turns;
}

// With no fault, a loop of the same kind runs whole, even after launches whose loops were cut.
//@ test faultless: faultless 1 a=zero[1] at=zero[1]
//@ expect: a={1100000}
kernel void faultless(global int *a, global const int *at)
{
    int found = a[at[0]], turns = 0;
    while (!found)
        found = ++turns == LIMIT;
    a[0] = turns;
}
