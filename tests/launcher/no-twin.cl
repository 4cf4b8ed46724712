// A kernel runs unchecked if it calls a kernel that declares a constant variable.
kernel void inner(global int *a)
{
    constant int one = 1;
    a[0] = one;
}

kernel void first(global int *a)
{
    inner(a);
}

kernel void second(global int *a)
{
    inner(a + 1);
}

kernel void plain(global int *a, int i)
{
    a[a[i]] = 0;
}
