// Some built-ins never evaluate their arguments, so those change no index and touch no memory.
static int clear(global int *p, int at)
{
    return p[at] = 0;
}

//@ test indices: indices 1 a=iota[4, 1] far=100
//@ expect: a={1, 2, 3, 4}
kernel void indices(global int *a, int far)
{
    int i = 4, j = 4, k = 4, m = 4, own[4];
    (void)__builtin_constant_p(i = 0);
    a[i] = 0; //@ here: bounds "write: a[4]"
    (void)__builtin_classify_type(j = 0);
    a[j] = 0; //@ here: bounds "write: a[4]"
    (void)__builtin_choose_expr(1, 0, k = 0);
    a[k] = 0; //@ here: bounds "write: a[4]"
    (void)sizeof(m = 0);
    own[m] = 0; //@ here: bounds "write: own[4]"
    (void)__builtin_constant_p(a[far] + clear(a, far) + 1 / (far - 100));
}
