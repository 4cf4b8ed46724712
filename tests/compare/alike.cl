/* Correct kernels whose bytes differ between two sides. */
#ifndef THERE
#define HERE 1
#else
#define HERE 0
#endif
#define ID ((int)get_global_id(0))

/* As another device's built-in might give it. */
float last_bit(float x)
{
    return as_float(as_int(x) + HERE);
}

kernel void near_zero(global const float *in, global float *out)
{
    out[ID] = ID % 2 ? in[ID] : last_bit(sqrt(in[ID])) - sqrt(in[ID]);
}

kernel void cancels(global const float *in, global float *out)
{
    out[ID] = last_bit(in[ID] / 7 + 1000) - 1000 - in[ID] / 7;
}

kernel void tips(global const float *in, global int *out)
{
    out[ID] = (int)ceil(last_bit(in[ID] * 3 / 3));
}

kernel void in_bytes(global const float *in, global uchar *out)
{
    ((global float *)out)[ID] = last_bit(in[ID]);
}

typedef struct {
    char small;
    float3 place;
} padded;

kernel void padding(global padded *out)
{
    ((global char *)(out + ID))[1] = HERE;
    ((global float *)&out[ID].place)[3] = HERE;
    out[ID].small = 1;
}

kernel void any_order(global int *list, global int *count)
{
    int slot = atomic_inc(count);
    list[HERE ? slot : 7 - slot] = ID;
}

kernel void any_nan(global float *out)
{
    ((global int *)out)[ID] = 0x7fc00000 + HERE;
    out[8] = 0;
}

kernel void sees_groups(global int *out)
{
    out[ID] = get_local_size(0) + HERE;
}

kernel void overlaps(global int *one, global int *same, global int *part, global int *none)
{
    one[ID] = part[ID] + !none;
    part[ID] = same[ID] *= 2;
}

kernel void prints(global int *out)
{
    out[ID] += printf("printed\n") * 0;
}

/* Each side takes its jobs in other portions. */
kernel void portions(global int *next, global int *turns)
{
    int portion = 2 + 2 * HERE, taken = 0;
    while (atomic_add(next, portion) < 8)
        taken++;
    turns[ID] = taken;
}

/* Only the other side adds in a row, where all the errors lean one way. */
kernel void long_sum(global const float *in, global float *out)
{
    float sum = HERE * 20000 * (in[0] / 10);
    for (int i = 0; i < !HERE * 20000; i++)
        sum += in[0] / 10;
    out[0] = sum;
}
