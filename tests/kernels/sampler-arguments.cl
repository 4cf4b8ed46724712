// A sampler that the host makes with CL_ADDRESS_NONE leaves a read outside the image undefined.
// These are apart from samplers.cl, because rusticl cannot build both kinds in one program.
// needs: images
// build: -Werror

// run: as_argument 1 image[4x2]:ro sampler:clamp sampler:clamp f32[2] f32=7
// leaves 3: 13 13
// run: as_argument 1 image[4x2]:ro sampler:none sampler:none f32[2] f32=3.5
// run: as_argument 1 image[4x2]:ro sampler:clamp sampler:none f32[2] f32=9
// leaves 3: 13 0
// run: as_argument 1 image[4x2]:ro sampler:none:normalised sampler:clamp f32[2] f32=2
// leaves 3: 0 9
kernel void as_argument(read_only image2d_t in, sampler_t a, sampler_t b, global float *out, float x)
{
    out[0] = read_imagef(in, a, (float2)(x, 0)).x; // bounds: (2, 0) | count 1;
    out[1] = read_imagef(in, b, (float2)(x, 0)).x; // bounds: (9, 0) | count 1;
}
