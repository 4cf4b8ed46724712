// A sampler that the host makes with CL_ADDRESS_NONE leaves a read outside the image undefined.
// These are apart from samplers.cl, because rusticl cannot build both kinds in one program.
//@ needs: images
//@ options: -Werror

//@ test as_argument 1: as_argument 1 in=image(4x2, RGBA, FLOAT, iota[32, 1]):ro a=sampler(clamp_to_edge, nearest) b=sampler(clamp_to_edge, nearest) out=iota[2, 1] x=7
//@ expect: out={13, 13}
//@ test as_argument 2: as_argument 1 in=image(4x2, RGBA, FLOAT, iota[32, 1]):ro a=sampler(none, nearest) b=sampler(none, nearest) out=iota[2, 1] x=3.5
//@ test as_argument 3: as_argument 1 in=image(4x2, RGBA, FLOAT, iota[32, 1]):ro a=sampler(clamp_to_edge, nearest) b=sampler(none, nearest) out=iota[2, 1] x=9
//@ expect: out={13, 0}
//@ test as_argument 4: as_argument 1 in=image(4x2, RGBA, FLOAT, iota[32, 1]):ro a=sampler(none, nearest, normalized) b=sampler(clamp_to_edge, nearest) out=iota[2, 1] x=2
//@ expect: out={0, 9}
kernel void as_argument(read_only image2d_t in, sampler_t a, sampler_t b, global float *out, float x)
{
    out[0] = read_imagef(in, a, (float2)(x, 0)).x; //@ here: bounds "(2, 0)" count=1
    out[1] = read_imagef(in, b, (float2)(x, 0)).x; //@ here: bounds "(9, 0)" count=1
}
