// Images and samplers as arguments.
//@ needs: images

kernel void shift(read_only image2d_t in, sampler_t how, write_only image2d_t out, global int *seen)
{
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    float4 pixel = read_imagef(in, how, at + (int2)(1, 0));
    write_imagef(out, at, pixel);
    seen[2 * at.y + at.x] = (int)round(255 * pixel.x);
}
//@ test the edge repeats: shift 2x2 in=image(2x2, RGBA, UNORM_INT8, iota[16]):ro how=sampler(clamp_to_edge, nearest) out=image(2x2, RGBA, UNORM_INT8) seen=zero[4]
//@ expect: seen={4, 4, 12, 12} out={4, 5, 6, 7, 4, 5, 6, 7, 12, ...}
//@ then: shift 2x2 in=out how=sampler(clamp, nearest) out=image(2x2, RGBA, FLOAT):wo seen=seen
//@ expect: seen={4, 0, 12, 0}
