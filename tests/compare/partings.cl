/* Kernels that differ between two sides. A comment names each line that a report must name. */
#ifndef THERE
#define HERE 1
#define HALVE(n) ((n) / 2)
#define PI 3.14f
#else
#define HERE 0
#define HALVE(n) ((n) >> 1)
#define PI 3.14159265f
#endif
#define ID ((int)get_global_id(0))

kernel void macro(global const int *in, global int *out, int shift)
{
    int n = in[ID] - shift;
    int half_n = HALVE(n); // macro
    out[ID] = half_n * 10;
}

kernel void branches(global int *out)
{
    int n = ID - 3, m;
#if HERE
    int spare = n * 2;
    m = spare / 4; // branches
#else
    m = n >> 1;
#endif
    int twice = m * 2;
    out[ID] = twice;
}

kernel void only_there(global int *out)
{
    int n = ID;
#if !HERE
    n += n == 5; // only_there
#endif
    out[ID] = n;
}

kernel void stores(global int *out)
{
#if HERE
    out[ID] = ID & 3; // stores
#else
    out[ID] = ID % 3;
#endif
}

int halved(int n)
{
    return HALVE(n); // called
}

int same(int n)
{
    return n + 1;
}

kernel void called(global int *out)
{
    int sum = 0;
    for (int k = 2; k > -2; k--)
        sum += halved(k);
    out[ID] = sum;
}

kernel void argument(global int *out)
{
    out[ID] = same(HALVE(-ID)); // argument
}

kernel void condition(global int *out)
{
    if (ID < 5 + HERE) // condition
        out[ID] = 7;
}

kernel void address(global const int *in, global int *out)
{
    int value = in[2 + HALVE(ID - 3)]; // address
    out[ID] = value;
}

kernel void in_local(global int *out)
{
    local int tile[8];
    int own = get_local_id(0);
    tile[own] = HALVE(own - 1); // in_local
    barrier(CLK_LOCAL_MEM_FENCE);
    out[ID] = tile[(own + 3) % 8];
}

kernel void in_global(global int *out, global int *between)
{
    between[ID] = HALVE(ID - 1); // in_global
    barrier(CLK_GLOBAL_MEM_FENCE);
    out[ID] = between[7 - ID];
}

kernel void reals(global const float *in, global uchar *out)
{
    float noise = sin(in[ID]) - sin(in[ID] + 1e-6f);
    float area = PI * in[ID] * in[ID]; // reals
    ((global float *)out)[ID] = area + noise;
}

kernel void appends(global int *list, global int *count)
{
    int value = HALVE(-ID); // appends
    list[atomic_inc(count)] = value;
}

kernel void grid(global int *out, int width)
{
    if (ID < width)
        out[get_global_id(1) * width + ID] = ID == width - 1 ? HERE : 0; // grid
}

#ifdef THERE
typedef int narrow;
#else
typedef char narrow;
#endif

kernel void typed(global int *out)
{
    narrow n = ID * 40; // typed
    out[ID] = n * 3;
}

/* Only one of the many that add to the element parts, and it does so through a pointer. */
kernel void one_of_many(global int *total)
{
    local int own[1];
    if (!get_local_id(0))
        own[0] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    int share = ID == 77 ? HERE : 1; // one_of_many
    atomic_add(own, share);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (!get_local_id(0))
        atomic_add(total, own[0]);
}

/* Neither a marker nor what the launch leaves alone may hide the error. */
kernel void among_large(global float *out)
{
    float length = PI * ID; // among_large
    out[ID] = ID ? length : 1e10f;
}
