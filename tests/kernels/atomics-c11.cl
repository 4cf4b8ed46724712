// The atomics of OpenCL C 2.0 and later.
//@ needs: generic
//@ options: -Werror -cl-std=CL3.0

#define RELAXED memory_order_relaxed, memory_scope_work_group

//@ test atomics: atomics 1 a=(int)iota[4, 1] n=4
//@ expect: a={0, 2, 3, 5}
kernel void atomics(global atomic_int *a, int n)
{
    local atomic_uint counts[2];
    int expected[1] = {0};
    atomic_fetch_add_explicit(&a[n - 1], 1, RELAXED);
    atomic_init(&counts[n], 0); //@ here: bounds "write: counts[4]"
    atomic_store_explicit(a + n, 1, RELAXED); //@ here: bounds "write: a[4]"
    atomic_store_explicit(a, atomic_load_explicit(a + n, RELAXED), RELAXED); //@ here: bounds "read: a[4]"
    atomic_fetch_min_explicit(&counts[n], 1u, RELAXED); //@ here: bounds counts[4]
    atomic_exchange_explicit(a - n, 1, RELAXED); //@ here: bounds a[-4]
    atomic_compare_exchange_strong_explicit(a + n, expected, 1, memory_order_relaxed, RELAXED); //@ here: bounds a[4]
    atomic_compare_exchange_weak_explicit(a, expected + n, 1, memory_order_relaxed, RELAXED); //@ here: bounds expected[4]
}
