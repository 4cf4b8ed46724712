// What NVIDIA's compiler takes with no option, although its device announces none of it.
// needs: cl_nv_compiler_options
// classert: --checks=+nan
#pragma OPENCL EXTENSION cl_khr_fp16 : enable

const int steps[2] = {3, 4};

static void put(int *p, int i)
{
    p[i] = 1; // bounds: g[4] // bounds: tile[2] // bounds: own[3]
}

// run: spaces 1 i32[4]:zero i32=-1
// leaves 0: 0 1 1 1
// run: spaces 1 i32[4] i32=0
// run: spaces 1 i32[4] i32=1
// run: spaces 1 i32[4] i32=2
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

// run: variables 1 i32[2] i32=1
// leaves 0: 4 0
kernel void variables(global int *out, int one)
{
    out[0] = steps[one];
    out[1] = steps[2 * one]; // bounds: steps[2]
}

// run: halves 1 u16[2]:zero f32=2
// leaves 0: 17408 0
kernel void halves(global half *out, float two)
{
    half h = two;
    out[0] = h * h;
    out[(int)two] = h; // bounds: out[2]
}
