// Some built-ins never evaluate their arguments, so those change no index and touch no memory.
static int clear(global int *p, int at)
{
    return p[at] = 0;
}

// run: indices 1 i32[4] i32=100
// leaves 0: 1 2 3 4
kernel void indices(global int *a, int far)
{
    int i = 4, j = 4, k = 4, m = 4, own[4];
    (void)__builtin_constant_p(i = 0);
    a[i] = 0; // bounds: write: a[4]
    (void)__builtin_classify_type(j = 0);
    a[j] = 0; // bounds: write: a[4]
    (void)__builtin_choose_expr(1, 0, k = 0);
    a[k] = 0; // bounds: write: a[4]
    (void)sizeof(m = 0);
    own[m] = 0; // bounds: write: own[4]
    (void)__builtin_constant_p(a[far] + clear(a, far) + 1 / (far - 100));
}
