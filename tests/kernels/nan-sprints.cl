// A twin that is built for speed runs rows of arithmetic with no tests, and again with them if that has
// left a NaN or an infinity. The second run must change nothing, and report nothing twice.
//@ except: llvmpipe
//@ checks: all
//@ prove: always
//@ timeout: 0

//@ test a clean sum: sum 1 out=zero[2] in={1, 2, 4, 8} n=4
//@ expect: out={2.875, 4}
//@ test a sum with one bad term: sum 1 out=zero[2] in={1, 2, 0, 8} n=4
//@ expect: out={inf, 4}
kernel void sum(global float *out, global const float *in, int n)
{
    float total = 1;
    int turns = 0;
    for (int i = 0; i < n; i++) {
        const float term = 1 / in[i]; //@ here: nan infinity other=+4 "in[i] = 0" count=1
        total += term;
        turns++;
    }
    out[0] = total;
    out[1] = turns;
}

//@ test terms that are dropped: drops 1 out=zero[1] in={1, 0, 4, 0} n=4
//@ expect: out={1.25}
kernel void drops(global float *out, global const float *in, int n)
{
    float total = 0;
    for (int i = 0; i < n; i++) {
        const float term = 1 / in[i];
        total += in[i] != 0 ? term : 0;
    }
    out[0] = total;
}

//@ test a use within: decides 1 out=zero[1] in={1, -1, 9, 16} n=4
//@ expect: out={2}
kernel void decides(global int *out, global const float *in, int n)
{
    int large = 0;
    for (int i = 0; i < n; i++) {
        const float root = sqrt(in[i]); //@ here: nan NaN other=+1 "decides a comparison"
        if (root > 2)
            large++;
    }
    out[0] = large;
}

//@ test an infinity that rsqrt makes a zero of: absorbs 1 out=zero[1] in={1, 3e38} n=2
kernel void absorbs(global float *out, global const float *in, int n)
{
    float total = 0;
    for (int i = 0; i < n; i++) {
        const float square = in[i] * in[i]; //@ here: nan infinity other=+1 "rsqrt makes a zero"
        total += rsqrt(square);
    }
    out[0] = total;
}

typedef struct {
    float2 sums[2];
    int count;
} totals;

static void add(totals *all, int row, float term)
{
    for (int i = 0; i < 4; i++)
        all->sums[row].y += 0.25f / term; //@ here: nan infinity via=gathers
    all->count++;
}

//@ test a struct, a call, and a pointer that moves: gathers 1 out=zero[4] in={1, 0, 2, 4, 7} n=4
//@ expect: out={1.5, inf, 4, 7}
kernel void gathers(global float *out, global const float *in, int n)
{
    totals all = {0};
    for (int i = 0; i < n; i++)
        add(&all, i % 2, *in++);
    out[0] = all.sums[0].y;
    out[1] = all.sums[1].y;
    out[2] = all.count;
    out[3] = *in;
}

//@ test other faults beside it: beside 3 out=zero[3] in={1, 0, 2} n=4
kernel void beside(global float *out, global const float *in, int n)
{
    float total = 0, unset[2];
    unset[n % 2] = 1;
    for (int i = 0; i < n; i++) {
        const float term = in[i]; //@ here: bounds count=3
        total += 1 / (term + (i == 3)); //@ here: nan infinity count=3
        total += i / (n - 4); //@ here: division
    }
    out[get_global_id(0)] = total;
    if (unset[1] > 0) //@ here: uninit count=3
        out[get_global_id(0)] = 1;
}

//@ test a variable that hides another: hides 1 out=zero[2] x=0 n=2
//@ expect: out={inf, 3}
kernel void hides(global float *out, float x, int n)
{
    if (n) {
        float total = 0;
        for (int i = 0; i < n; i++)
            total += 1 / x; //@ here: nan infinity "x = 0"
        const float x = total > INFINITY ? total * 2 : 3;
        out[0] = total;
        out[1] = x;
    }
}

// A copy's address is the one sure way to make the second run differ.
//@ test a value that is not made again: differs 1 out=zero[1] where=zero[1] n=2
//@ expect: fault unchecked "made a NaN or an infinity, but not when"
kernel void differs(global float *out, global ulong *where, int n)
{
    int moved = 0;
    float total = 0;
    *where = (ulong)&moved;
    for (int i = 0; i < n; i++)
        total += 1 / (float)((ulong)&moved != *where);
    out[0] = total;
}

enum { STEP = 1 };
typedef float weight;

//@ test names that are given new meanings: renames 1 out=zero[3] in={1, 2, 0, 8} n=4
//@ expect: out={2, 5, inf}
kernel void renames(global float *out, global const float *in, int n)
{
    int large = 0;
    for (int i = 0; i < n; i++)
        large += 1 / (in[i] + STEP) > 0.4f;
    enum { STEP = 0 };
    const float dropped = 1 / in[2];
    out[0] = large;
    out[1] = fmin(dropped, 5);
    float total = 0;
    for (int i = 0; i < n; i++) {
        weight term = 1 / in[i]; //@ here: nan infinity
        total += term;
    }
    const float weight = total / n;
    out[2] = weight;
}

//@ test an address that was kept in memory: kept 1 out=zero[2] where=zero[1] in={1, 2, 0, 8} n=4
//@ expect: out={inf, 4}
kernel void kept(global float *out, global ulong *where, global const float *in, int n)
{
    int turns = 0;
    float total = 0;
    *where = (ulong)&turns;
    for (int i = 0; i < n; i++) {
        total += 1 / in[i]; //@ here: nan infinity
        *(private int *)*where += 1;
    }
    out[0] = total;
    out[1] = turns;
}

//@ test variables with attributes: attributed 1 out=zero[1] in={1, 2, 0, 8} n=4
//@ expect: out={inf}
kernel void attributed(global float *out, global const float *in, int n)
{
    float terms[4] __attribute__((aligned(32))) __attribute__((unused)), last;
    for (int i = 0; i < n; i++)
        last = terms[i] = 1 / in[i]; //@ here: nan infinity
    out[0] = terms[n - 2] + last;
}
