// NVIDIA's built-in functions.
//@ needs: cl_nv_compiler_options

//@ test lanes 1: lanes 32/32 out=iota[32, 1]
//@ expect: out={0, 1, 2, 3, ...}
//@ test lanes 2: lanes 32/32 out=iota[31, 1]
kernel void lanes(global uint *out)
{
    uint lane = __nvvm_read_ptx_sreg_laneid();
    out[lane] = lane; //@ here: bounds out[31] test="lanes 2"
}

//@ test operands 1: operands 1 in=iota[2, 1] out=iota[1, 1] i=1
//@ expect: out={6}
//@ test operands 2: operands 1 in=iota[2, 1] out=iota[1, 1] i=2
kernel void operands(global const float *in, global float *out, int i)
{
    *out = __nvvm_mul_rn_f(in[i], 3); //@ here: bounds in[2]
}
