//@ needs: generic
//@ options: -Werror -cl-std=CL3.0
static void put(int *p, int i)
{
    p[i] = 1; //@ here: bounds g[4] //@ here: bounds tile[2] //@ here: bounds own[3]
}

//@ test spaces 1: spaces 1 g=iota[4, 1] which=0
//@ test spaces 2: spaces 1 g=iota[4, 1] which=1
//@ test spaces 3: spaces 1 g=iota[4, 1] which=2
kernel void spaces(global int *g, int which)
{
    local int tile[2];
    int own[3];
    put(g, 3 + (which == 0));
    put(tile, 1 + (which == 1));
    put(own, 2 + (which == 2));
}

//@ test conversions: conversions 1 g=iota[4, 1] n=4
kernel void conversions(global int *g, int n)
{
    int own[8] = {0}, *p = n ? (int *)g : (int *)own;
    struct {
        int *p;
    } kept = {own};
    kept.p[n] = 1;
    p[n] = 1; //@ here: bounds g[4]
    ((global int *)p)[n] = 1; //@ here: bounds g[4]
    vstore2((int2)(0), n / 2, p); //@ here: bounds g[4]
    ((global int *)to_global(p))[n - 1] = 1;
}

//@ test private_walk: private_walk 8/4 out=iota[8, 1] at=-1
kernel void private_walk(global int *out, int at)
{
    short own[4] = {71, 78, 1, 50};
    if (get_global_id(0) == 0) {
        private short *p = own;
        out[0] = *(p + at++); //@ here: bounds "read: own[-1]"
    }
}
