kernel void flip(read_only image2d_t in, write_only image2d_t out)
{
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    write_imagef(out, at.yx, read_imagef(in, at) * 0 + (float4)(1, 2, 3, 4));
}
