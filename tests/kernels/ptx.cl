// NVIDIA's inline assembly, under the plain keyword that its compiler has.
// needs: cl_nv_compiler_options

static uint byte_of(uint word, uint which)
{
    uint byte;
    asm volatile("bfe.u32 %0, %1, %2, 8;" : "=r"(byte) : "r"(word), "r"(which * 8));
    return byte;
}

// run: bytes 4 u32[4] u32=16909060
// leaves 0: 4 3 2 1
// run: bytes 5 u32[4] u32=16909060
kernel void bytes(global uint *out, uint word)
{
    uint i = get_global_id(0);
    out[i] = byte_of(word, i); // bounds: out[4] | launch 2;
}

// No proof may go by what a variable held before the assembly wrote to it.
// run: lanes 32/32 u32[31]
kernel void lanes(global uint *out)
{
    uint lane = 0;
    asm("mov.u32 %0, %%laneid;" : "=r"(lane));
    out[lane] = 1; // bounds: out[31]
}

// run: operands 1 u32[2] u32[2] i32=1
// leaves 1: 1 4
// run: operands 1 u32[2] u32[3] i32=2
kernel void operands(global const uint *in, global uint *out, int i)
{
    asm("add.u32 %0, %1, 2;" : "=r"(out[i]) : "r"(in[i])); // bounds: in[2]
}
