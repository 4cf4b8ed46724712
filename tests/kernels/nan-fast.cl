// A compiler that is told that there are no NaNs must not drop the test for one.
//@ options: -cl-fast-relaxed-math
//@ checks: default,nan

//@ test ratio: ratio 16 a=zero[16] b=zero[16]
kernel void ratio(global float *a, global const float *b)
{
    size_t i = get_global_id(0);
    a[i] = a[i] / b[i]; //@ here: nan NaN
}
