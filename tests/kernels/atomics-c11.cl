// The atomics of OpenCL C 2.0 and later.
// needs: generic
// build: -Werror -cl-std=CL3.0

#define RELAXED memory_order_relaxed, memory_scope_work_group

// run: atomics 1 i32[4] i32=4
// leaves 0: 0 2 3 5
kernel void atomics(global atomic_int *a, int n)
{
    local atomic_uint counts[2];
    int expected[1] = {0};
    atomic_fetch_add_explicit(&a[n - 1], 1, RELAXED);
    atomic_init(&counts[n], 0); // bounds: write: counts[4]
    atomic_store_explicit(a + n, 1, RELAXED); // bounds: write: a[4]
    atomic_store_explicit(a, atomic_load_explicit(a + n, RELAXED), RELAXED); // bounds: read: a[4]
    atomic_fetch_min_explicit(&counts[n], 1u, RELAXED); // bounds: counts[4]
    atomic_exchange_explicit(a - n, 1, RELAXED); // bounds: a[-4]
    atomic_compare_exchange_strong_explicit(a + n, expected, 1, memory_order_relaxed, RELAXED); // bounds: a[4]
    atomic_compare_exchange_weak_explicit(a, expected + n, 1, memory_order_relaxed, RELAXED); // bounds: expected[4]
}
