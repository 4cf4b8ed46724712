// Buffers that the host made for one direction only.
// misuses the device

static void put(global int *p)
{
    p[1] = 0; //@ here: access "write to a read-only buffer: in[1]" CL_MEM_READ_ONLY
}

//@ test directions: directions 1 in=iota[4, 1]:ro out=iota[4, 1]:wo both=iota[4, 1]
kernel void directions(global int *in, global int *out, global int *both)
{
    out[0] = in[0] + both[0]++;
    vstore2(vload2(0, in), 0, out);
    ((global int2 *)out)->y = 1;
    in[0] = 1; //@ here: access "write to a read-only buffer: in[0]"
    both[1] = out[1]; //@ here: access "read of a write-only buffer: out[1]" CL_MEM_WRITE_ONLY
    out[2] += 1; //@ here: access "read of a write-only buffer: out[2]"
    in[2]++; //@ here: access "write to a read-only buffer: in[2]"
    atomic_inc(in + 3); //@ here: access "write to a read-only buffer"
    vstore2(vload2(0, both), 1, in); //@ here: access "write to a read-only buffer"
    put(out);
    put(in);
}
