// NVIDIA's inline assembly, under the plain keyword that its compiler has.
//@ needs: cl_nv_compiler_options

static uint byte_of(uint word, uint which)
{
    uint byte;
    asm volatile("bfe.u32 %0, %1, %2, 8;" : "=r"(byte) : "r"(word), "r"(which * 8));
    return byte;
}

//@ test bytes 1: bytes 4 out=iota[4, 1] word=16909060
//@ expect: out={4, 3, 2, 1}
//@ test bytes 2: bytes 5 out=iota[4, 1] word=16909060
kernel void bytes(global uint *out, uint word)
{
    uint i = get_global_id(0);
    out[i] = byte_of(word, i); //@ here: bounds out[4] test="bytes 2"
}

// No proof may go by what a variable held before the assembly wrote to it.
//@ test lanes: lanes 32/32 out=iota[31, 1]
kernel void lanes(global uint *out)
{
    uint lane = 0;
    asm("mov.u32 %0, %%laneid;" : "=r"(lane));
    out[lane] = 1; //@ here: bounds out[31]
}

//@ test operands 1: operands 1 in=iota[2, 1] out=iota[2, 1] i=1
//@ expect: out={1, 4}
//@ test operands 2: operands 1 in=iota[2, 1] out=iota[3, 1] i=2
kernel void operands(global const uint *in, global uint *out, int i)
{
    asm("add.u32 %0, %1, 2;" : "=r"(out[i]) : "r"(in[i])); //@ here: bounds in[2]
}
