// The place is where a NaN or an infinity was first made.
//@ options: -Werror
//@ checks: default,nan

//@ test makes: makes 1 out=iota[12, 1] zero=0 huge=3e38 endless=inf
kernel void makes(global float *out, float zero, float huge, float endless)
{
    float made = zero / zero; //@ here: nan "NaN from finite operands: zero / zero" "zero = 0$"
    out[0] = made * 2 + sqrt(made) + endless;
    out[1] = 1 / zero; //@ here: nan "infinity from finite operands"
    out[2] = huge + huge; //@ here: nan infinity "huge = 3e+38$"
    out[3] *= huge; //@ here: nan infinity
    out[4] = sqrt(zero - 1); //@ here: nan NaN "zero - 1 = -1$"
    out[5] = log(zero); //@ here: nan infinity
    out[6] = pow(huge, 2.0f); //@ here: nan infinity
    out[7] = ((float4)(1) / (float4)(1, 2, zero, 4)).x; //@ here: nan infinity "(1, 2, 0, 4)"
    out[8] = fma(huge, huge, zero); //@ here: nan infinity
    out[9] = huge * huge + zero; //@ here: nan infinity
    out[10] = -INFINITY + fmin(zero, NAN) + nan(0u) + as_float(0x7f800000) + endless * 2;
    out[11] = exp(-huge) + huge * zero + dot((float2)(zero), (float2)(huge));
}

//@ test narrows: narrows 1 out=zero[8] large=7e4 endless=inf
kernel void narrows(global half *out, float large, float endless)
{
    vstore_half(large / 2, 0, out);
    vstore_half(endless, 1, out);
    vstore_half_rtz(large, 2, out);
    vstore_half(large, 3, out); //@ here: nan infinity
    vstore_half2((float2)(1, -large), 2, out); //@ here: nan infinity
}
