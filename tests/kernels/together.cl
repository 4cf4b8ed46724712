// Correct kernels that have cost a twin its build or its result, once every check was on.
//@ checks: all
//@ prove: always

//@ test a tile: flip 8/4 a=iota[8]
//@ expect: a={3, 2, 1, 0, 7, 6, 5, 4}
kernel void flip(global int *a)
{
    local int held[4];
    held[3 - get_local_id(0)] = a[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    a[get_global_id(0)] = held[get_local_id(0)];
}

//@ test a pragma that has to come first: unfused 2 a={1, 2}
//@ expect: a={2, 5}
kernel void unfused(global float *a)
{
#pragma OPENCL FP_CONTRACT OFF
    float held[1] = {a[get_global_id(0)]};
    a[get_global_id(0)] = held[0] * held[0] + 1;
}

#define fp float
//@ test and one that has a macro's name in it: fused 2 a={1, 2}
//@ expect: a={2, 5}
kernel void fused(global fp *a)
{
#pragma clang fp contract(on)
    a[get_global_id(0)] = a[get_global_id(0)] * a[get_global_id(0)] + 1;
    if (get_num_groups(0) > 2) {
#pragma clang fp contract(off)
        int late[2];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
}

#define FOUR(x) x + x + x + x
#define MANY(x) FOUR(FOUR(FOUR(FOUR(x)))) + FOUR(FOUR(FOUR(x)))

//@ test a sum of 320 terms: chain 1 a={2} step=1
//@ expect: a={320}
kernel void chain(global int *a, int step)
{
    *a = MANY(step);
}

//@ test one work-item tells the rest, in a loop: relay 8/4 a=iota[8] rounds=3
//@ expect: a={3, 4, 5, 6, 7, 8, 9, 10}
kernel void relay(global int *a, int rounds)
{
    local int news;
    int sum = a[get_global_id(0)];
    for (int round = 0; round < rounds; round++) {
        if (get_local_id(0) == round)
            news = round;
        barrier(CLK_LOCAL_MEM_FENCE);
        sum += news;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    a[get_global_id(0)] = sum;
}

//@ test groups take work until none is left: drain 8/4 taken={0} done=zero[12] rows=3
//@ expect: done={0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2}
kernel void drain(global int *taken, global int *done, int rows)
{
    local int row;
    for (;;) {
        if (!get_local_id(0))
            row = atomic_inc(taken);
        barrier(CLK_LOCAL_MEM_FENCE);
        int mine = row;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (mine >= rows)
            break;
        done[4 * mine + get_local_id(0)] = mine;
    }
}

//@ test a very large group, whose state PoCL keeps on one stack: crowd 4096/4096 a=iota[4096]
//@ except: NVIDIA Oclgrind llvmpipe
kernel void crowd(global int *a)
{
    int own[200];
    for (int i = 0; i < 200; i++)
        own[i] = a[get_global_id(0)] + i;
    barrier(CLK_GLOBAL_MEM_FENCE);
    a[get_global_id(0)] = own[own[0] % 200];
}

//@ test a loop that is left in two ways: two_exits 8/4 tickets={3, 0} out=zero[8]
//@ expect: out={0, 0, 0, 0, 0, 0, 0, 0}
kernel void two_exits(global int *tickets, global int *out)
{
    local int ticket;
    for (int turn = 1;; turn++) {
        for (;;) {
            if (!get_local_id(0))
                ticket = atomic_inc(tickets + get_group_id(0));
            barrier(CLK_LOCAL_MEM_FENCE);
            if (ticket >= 4)
                break;
            return;
        }
        if (turn > get_group_id(0) % 2 + 1)
            break;
    }
    out[get_global_id(0)] = 1;
}
