//@ needs: images
//@ options: -Werror
constant sampler_t clamped = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

static float4 texel(read_only image2d_t image, sampler_t how, int2 at, global float *weights)
{
    return read_imagef(image, how, at) * weights[at.y];
}

static void paint(write_only image2d_t image, int x, int y)
{
    write_imagef(image, (int2)(x, y), (float4)(0)); //@ here: bounds "write of the image" "(0, 2)"
}

//@ test images: images 1 in=image(4x2, RGBA, FLOAT, iota[32, 1]):ro out=image(4x2, RGBA, FLOAT, iota[32, 1]):wo f=iota[4, 1] n=4
kernel void images(read_only image2d_t in, write_only image2d_t out, global float *f, int n)
{
    f[0] = read_imagef(in, clamped, (int2)(n, -n)).x + texel(in, clamped, (int2)(99, 1), f).x;
    f[n] = read_imagef(in, clamped, (float2)(0.5f)).x; //@ here: bounds "write: f[4]"
    f[1] = read_imagef(in, (int2)(n - 1, 1)).x;
    f[2] = read_imagef(in, (int2)(n, 0)).x; //@ here: bounds "read of the image in" "(4, 0)"
    write_imagef(out, (int2)(n - 1, 1), (float4)(1));
    write_imagef(out, (int2)(3 - n, 0), (float4)(1)); //@ here: bounds "write of the image out" "(-1, 0)"
    paint(out, 0, n / 2);
}
