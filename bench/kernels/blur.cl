/* A box blur as image libraries write it: byte pointers, a pitch, casts and a helper. */
#include "assert.cl"

static float4 pixel_at(global const uchar *image, int pitch, int x, int y)
{
    global const uchar4 *row = (global const uchar4 *)(image + y * pitch);
    return convert_float4(row[x]);
}

kernel void blur(global const uchar *in, global uchar *out, int width, int height, int pitch,
                 int radius)
{
    int x = get_global_id(0), y = get_global_id(1);
    if (x >= width || y >= height)
        return;
    assert(pitch >= 4 * width);

    float4 sum = 0.0f;
    for (int dy = -radius; dy <= radius; dy++)
        for (int dx = -radius; dx <= radius; dx++)
            sum += pixel_at(in, pitch, clamp(x + dx, 0, width - 1), clamp(y + dy, 0, height - 1));
    int side = 2 * radius + 1;
    float4 mean = sum / (float)(side * side);
    assert(mean < 256.0f);
    vstore4(convert_uchar4(mean), x, out + y * pitch);
}
