/* Spreads each group's greatest value until nothing changes. The loop's test reads local memory, so
 * the barrier check has the group vote in every turn. */
kernel void votes(global const uint *in, global uint *out, local uint *values)
{
    local int changed;
    uint id = get_local_id(0), size = get_local_size(0), step = 1;
    uint value = in[get_global_id(0)];
    do {
        barrier(CLK_LOCAL_MEM_FENCE);
        values[id] = value;
        if (id == 0)
            changed = 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        uint other = values[(id + step) % size];
        if (other > value) {
            value = other;
            changed = 1;
        }
        step = 2 * step % size;
        barrier(CLK_LOCAL_MEM_FENCE);
    } while (changed);
    out[get_global_id(0)] = value;
}
