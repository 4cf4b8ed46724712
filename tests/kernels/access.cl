// Buffers that the host made for one direction only.
// misuses the device

static void put(global int *p)
{
    p[1] = 0; // access: write to a read-only buffer: in[1] | CL_MEM_READ_ONLY
}

// run: directions 1 i32[4]:ro i32[4]:wo i32[4]
kernel void directions(global int *in, global int *out, global int *both)
{
    out[0] = in[0] + both[0]++;
    vstore2(vload2(0, in), 0, out);
    ((global int2 *)out)->y = 1;
    in[0] = 1; // access: write to a read-only buffer: in[0]
    both[1] = out[1]; // access: read of a write-only buffer: out[1] | CL_MEM_WRITE_ONLY
    out[2] += 1; // access: read of a write-only buffer: out[2]
    in[2]++; // access: write to a read-only buffer: in[2]
    atomic_inc(in + 3); // access: write to a read-only buffer
    vstore2(vload2(0, both), 1, in); // access: write to a read-only buffer
    put(out);
    put(in);
}
