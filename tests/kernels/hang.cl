// Each launch is stuck in another way. The report names the loop that does not end, and no other.
// llvmpipe ends every loop after 65,535 turns.
//@ except: llvmpipe
//@ options: -Werror
//@ timeout: 0.3
#include "assert.cl"

static void take(volatile global int *lock)
{
    while (atomic_cmpxchg(lock, 0, 1)) //@ here: hang "was cut short" via=spins without="only just"
        ;
}

// The first to take the lock keeps it. What fails once a loop has been cut is not reported.
//@ test spins: spins 4/4 lock=zero[1] holders=zero[1]
kernel void spins(volatile global int *lock, global int *holders)
{
    take(lock);
    assert(atomic_inc(holders) == 0);
}

//@ test jumps: jumps 8/4 steps=iota[8]
kernel void jumps(volatile global int *steps)
{
    int left = 100;
again:
    left -= steps[get_global_id(0)] != 5;
    if (left > 0)
        goto again; //@ here: hang id=5,0,0
}

//@ test outer: outer 1 turns=fill[1, 1000]
kernel void outer(volatile global int *turns)
{
#pragma unroll 2
    for (;;) //@ here: hang without="only just"
        for (int i = 0; i < *turns; i++)
            continue;
}

//@ test inner: inner 1 turns=fill[1, 1000]
kernel void inner(volatile global int *turns)
{
    for (int round = 0; round < *turns; round++)
        if (round != 500)
            continue;
        else
            do { //@ here: hang without="only just"
            } while (*turns);
}

static int first_negative(volatile global int *values)
{
    for (uchar i = 0;; i++) //@ here: hang via=returns
        if (values[i] < 0)
            return i;
}

// A loop that is cut leaves no undefined value behind, which could slip past a check.
//@ test returns: returns 1 values=iota[256, 1]
//@ expect: values={9, 2, 3, ...}
kernel void returns(volatile global int *values)
{
    int later;
    values[first_negative(values)] = 7;
    for (uchar i = 0;; i++)
        if (values[i] < 0) {
            later = i;
            break;
        }
    values[later] += 2;
}

// Every group must get out together, also those that start after the timeout.
//@ test together: together 32/4 unsettled=iota[1, 1] agree=zero[32]
//@ expect: agree={4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4}
kernel void together(volatile global int *unsettled, global int *agree)
{
    local int rounds[4];
    int own = 0;
    while (*unsettled) { //@ here: hang without="only just"
        own++;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    rounds[get_local_id(0)] = own;
    barrier(CLK_LOCAL_MEM_FENCE);
    agree[get_global_id(0)] = (rounds[0] == own) + (rounds[1] == own) + (rounds[2] == own) + (rounds[3] == own);
}

// The device is still usable, and a launch after a hang gets all its turns and its checks.
//@ test afterwards: afterwards 1 turns=fill[1, 3000]
//@ expect: turns={-3000}
kernel void afterwards(volatile global int *turns)
{
    int taken = 0;
    while (taken < *turns)
        taken++;
    *turns = -taken;
    turns[1] = 0; //@ here: bounds turns[1]
}

//@ test a loop with too many guards to unroll: rolled 1 at=zero[1] n=0
kernel void rolled(volatile global int *at, int n)
{
#pragma unroll 2
    for (int i = 0; i != n + 3 || !at[0]; i += i < 3) //@ here: hang
        for (int j = 0; j < n + 2; j++)
            at[at[at[at[j * n]]]] = 0;
}
