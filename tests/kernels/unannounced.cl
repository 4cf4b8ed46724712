// What NVIDIA's compiler takes with no option, although its device announces none of it.
//@ needs: cl_nv_compiler_options
//@ checks: default,nan
#pragma OPENCL EXTENSION cl_khr_fp16 : enable

const int steps[2] = {3, 4};

static void put(int *p, int i)
{
    p[i] = 1; //@ here: bounds g[4] //@ here: bounds tile[2] //@ here: bounds own[3]
}

//@ test spaces 1: spaces 1 g=zero[4] which=-1
//@ expect: g={0, 1, 1, 1}
//@ test spaces 2: spaces 1 g=iota[4, 1] which=0
//@ test spaces 3: spaces 1 g=iota[4, 1] which=1
//@ test spaces 4: spaces 1 g=iota[4, 1] which=2
kernel void spaces(global int *g, int which)
{
    local int tile[2];
    int own[3] = {0};
    put(g, 3 + (which == 0));
    put((int *)tile, 1 + (which == 1));
    put(own, 2 + (which == 2));
    g[1] = tile[1];
    g[2] = own[2];
}

//@ test variables: variables 1 out=iota[2, 1] one=1
//@ expect: out={4, 0}
kernel void variables(global int *out, int one)
{
    out[0] = steps[one];
    out[1] = steps[2 * one]; //@ here: bounds steps[2]
}

//@ test halves: halves 1 out=(ushort)zero[2] two=2
//@ expect: out={17408, 0}
kernel void halves(global half *out, float two)
{
    half h = two;
    out[0] = h * h;
    out[(int)two] = h; //@ here: bounds out[2]
}
