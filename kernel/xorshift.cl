/* Random numbers from xorshift64* (Marsaglia, Vigna). Each work-item owns one word of state, and
 * fills every get_global_size(0)-th element of the output. */
#include "assert.cl"

static uint next(global ulong *state)
{
    ulong x = *state;

    assert_msg(x != 0, "a state of zero stays zero: was the generator seeded?");
    x ^= x >> 12;
    x ^= x << 25;
    x ^= x >> 27;
    *state = x;
    return (x * 0x2545F4914F6CDD1DUL) >> 32;
}

/* In [0, 1). A float holds 24 bits; more could round up to 1. */
static float next_float(global ulong *state)
{
    return (next(state) >> 8) * 0x1p-24f;
}

/* Neighbouring seeds would give related streams, so SplitMix64's mixer spreads them. */
kernel void reseed(global ulong *states, ulong seed)
{
    ulong x = seed + (get_global_id(0) + 1) * 0x9E3779B97F4A7C15UL;

    x = (x ^ (x >> 30)) * 0xBF58476D1CE4E5B9UL;
    x = (x ^ (x >> 27)) * 0x94D049BB133111EBUL;
    states[get_global_id(0)] = (x ^ (x >> 31)) | 1;
}

kernel void uniform_integers(global ulong *states, global uint *out, uint count, uint limit)
{
    assert(limit > 0);
    for (size_t i = get_global_id(0); i < count; i += get_global_size(0))
        out[i] = mul_hi(next(&states[get_global_id(0)]), limit);
}

kernel void uniform_floats(global ulong *states, global float *out, uint count)
{
    for (size_t i = get_global_id(0); i < count; i += get_global_size(0))
        out[i] = next_float(&states[get_global_id(0)]);
}

/* The Box-Muller transform. The logarithm takes 1 - u, which is never zero. */
kernel void normal_floats(global ulong *states, global float *out, uint count, float sigma)
{
    global ulong *state = &states[get_global_id(0)];

    for (size_t i = get_global_id(0); i < count; i += get_global_size(0)) {
        float radius = sqrt(-2 * log(1 - next_float(state)));
        assert_finite(radius);
        out[i] = sigma * radius * cos(2 * M_PI_F * next_float(state));
    }
}
