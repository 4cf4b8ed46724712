// needs: generic
// build: -Werror -cl-std=CL3.0
static void put(int *p, int i)
{
    p[i] = 1; // bounds: g[4] // bounds: tile[2] // bounds: own[3]
}

// run: spaces 1 i32[4] i32=0
// run: spaces 1 i32[4] i32=1
// run: spaces 1 i32[4] i32=2
kernel void spaces(global int *g, int which)
{
    local int tile[2];
    int own[3];
    put(g, 3 + (which == 0));
    put(tile, 1 + (which == 1));
    put(own, 2 + (which == 2));
}

// run: conversions 1 i32[4] i32=4
kernel void conversions(global int *g, int n)
{
    int own[8] = {0}, *p = n ? (int *)g : (int *)own;
    struct {
        int *p;
    } kept = {own};
    kept.p[n] = 1;
    p[n] = 1; // bounds: g[4]
    ((global int *)p)[n] = 1; // bounds: g[4]
    vstore2((int2)(0), n / 2, p); // bounds: g[4]
    ((global int *)to_global(p))[n - 1] = 1;
}

// run: private_walk 8/4 i32[8] i32=-1
kernel void private_walk(global int *out, int at)
{
    short own[4] = {71, 78, 1, 50};
    if (get_global_id(0) == 0) {
        private short *p = own;
        out[0] = *(p + at++); // bounds: read: own[-1]
    }
}
