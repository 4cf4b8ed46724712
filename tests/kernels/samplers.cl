// With CLK_ADDRESS_NONE, which is also the default, a read outside the image is undefined.
//@ needs: images
//@ options: -Werror
constant sampler_t none = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;
constant sampler_t clamped = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
constant sampler_t unnamed = CLK_FILTER_NEAREST;
constant sampler_t unit = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;

static float texel(read_only image2d_t image, sampler_t how, int x)
{
    return read_imagef(image, how, (int2)(x, 0)).x; //@ here: bounds "read of the image" "(5, 0)"
}

//@ test in_source: in_source 1 in=image(4x2, RGBA, FLOAT, iota[32, 1]):ro out=iota[6, 1] n=4
//@ expect: out={29, 0, 0, 29, 13, 0}
kernel void in_source(read_only image2d_t in, global float *out, int n)
{
    out[0] = read_imagef(in, none, (int2)(n - 1, 1)).x;
    out[1] = read_imagef(in, none, (int2)(n, 1)).x; //@ here: bounds "image in" "(4, 1)" CLK_ADDRESS_NONE
    out[2] = read_imagef(in, unnamed, (float2)(0, n / 2)).x; //@ here: bounds "image in" "(0, 2)"
    out[2] += read_imagef(in, unit, (float2)(n / 2, 0)).x; //@ here: bounds "image in" "(2, 0)"
    out[2] += read_imagef(in, none, (float2)(-0.125f * n, 0)).x; //@ here: bounds "(-0.5, 0)"
    out[3] = read_imagef(in, unit, (float2)(0.225f * n, 0.9f)).x;
    out[4] = texel(in, clamped, n);
    out[5] = texel(in, none, n + 1);
}
