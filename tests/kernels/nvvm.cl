// NVIDIA's built-in functions.
// needs: cl_nv_compiler_options

// run: lanes 32/32 u32[32]
// leaves 0: 0 1 2 3
// run: lanes 32/32 u32[31]
kernel void lanes(global uint *out)
{
    uint lane = __nvvm_read_ptx_sreg_laneid();
    out[lane] = lane; // bounds: out[31] | launch 2;
}

// run: operands 1 f32[2] f32[1] i32=1
// leaves 1: 6
// run: operands 1 f32[2] f32[1] i32=2
kernel void operands(global const float *in, global float *out, int i)
{
    *out = __nvvm_mul_rn_f(in[i], 3); // bounds: in[2]
}
