/* The two stages that each chunk goes through. Both wrap modulo 2^32. */

kernel void square(global const uint *values, global uint *squares)
{
    size_t i = get_global_id(0);

    squares[i] = values[i] * values[i];
}

/* The last of the `count` elements has no neighbour, so its gap is zero. */
kernel void difference(global const uint *squares, global uint *gaps, ulong count)
{
    size_t i = get_global_id(0);

    gaps[i] = i + 1 < count ? squares[i + 1] - squares[i] : 0;
}
