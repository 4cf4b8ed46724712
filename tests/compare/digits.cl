/* Kernels for `--compare rounding`. A comment names each line that loses its digits. */
#define ID ((int)get_global_id(0))

kernel void roots(global const float *in, global float *out)
{
    float b = 3000 + in[ID] / 7;
    float root = sqrt(b * b - 4);
    float top = root - b; // roots
    out[ID] = top / 2;
}

kernel void stable_roots(global const float *in, global float *out)
{
    float b = 3000 + in[ID] / 7;
    out[ID] = -2 / (b + sqrt(b * b - 4));
}

float versine(float x)
{
    return 1 - cos(x); // in_function
}

kernel void in_function(global const float *in, global float *out)
{
    float x = 4e-4f + in[ID] * 2e-5f, parts[2];
    float harmless = x / 3 * 3 - x;
    parts[ID % 2] = versine(x) + harmless * 1e-6f;
    out[ID] = parts[ID % 2] / (x * x);
}

kernel void shared(global const float *in, global float *out)
{
    local float gaps[8];
    float late = 1e6f + in[ID] / 7;
    gaps[ID] = late - 1e6f; // shared
    barrier(CLK_LOCAL_MEM_FENCE);
    out[ID] = gaps[7 - ID];
}

kernel void exact(global const float *in, global int *out)
{
    float4 place = (float4)(in[ID] * 0.5f, 1, 2, 3) * 2;
    place += 1e6f;
    out[ID] = (int)(place.x - 1e6f) * 1000 % 7;
}

kernel void ties(global const float *in, global float *out)
{
    out[ID] = floor(in[ID] * 0.1f * 10) + (in[ID] / 7 * 7 < in[ID] ? 100 : 0);
}

kernel void kahan(global const float *in, global float *out)
{
    float sum = 1e6f, lost = 0;
    for (int k = 0; k < 40; k++) {
        float term = in[ID] / 7 - lost, next = sum + term;
        lost = next - sum - term;
        sum = next;
    }
    out[ID] = sum - 1e6f - lost;
}

kernel void agrees(global const float *in, global float *out)
{
    float limit = in[0] / 7 * 7;
    if (limit < in[0])
        barrier(CLK_LOCAL_MEM_FENCE);
    out[ID] = limit;
}

kernel void copies(global const float *in, global float *out)
{
    out[ID] = -in[ID];
}

kernel void grazes(global const float *in, global float *out)
{
    float x = in[ID] * 0.7f, gap = 6.25f - x * x - 2.3999999f * in[0] * 2.3999999f;
    out[ID] = gap < 0 ? 0 : 0.3f + sqrt(gap);
}
