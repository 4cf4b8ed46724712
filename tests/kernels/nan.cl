// The place is where a NaN or an infinity was first made.
// build: -Werror
// classert: --checks=+nan

// run: makes 1 f32[12] f32=0 f32=3e38 f32=inf
kernel void makes(global float *out, float zero, float huge, float endless)
{
    float made = zero / zero; // nan: NaN from finite operands: zero / zero | zero = 0;
    out[0] = made * 2 + sqrt(made) + endless;
    out[1] = 1 / zero; // nan: infinity from finite operands
    out[2] = huge + huge; // nan: infinity | huge = 3e+38;
    out[3] *= huge; // nan: infinity
    out[4] = sqrt(zero - 1); // nan: NaN | zero - 1 = -1;
    out[5] = log(zero); // nan: infinity
    out[6] = pow(huge, 2.0f); // nan: infinity
    out[7] = ((float4)(1) / (float4)(1, 2, zero, 4)).x; // nan: infinity | (1, 2, 0, 4)
    out[8] = fma(huge, huge, zero); // nan: infinity
    out[9] = huge * huge + zero; // nan: infinity
    out[10] = -INFINITY + fmin(zero, NAN) + nan(0u) + as_float(0x7f800000) + endless * 2;
    out[11] = exp(-huge) + huge * zero + dot((float2)(zero), (float2)(huge));
}
