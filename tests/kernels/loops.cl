// A loop that only a suppressed read keeps alive ends, and a short one runs whole. This holds on
// every device; loops-cut.cl shows that it is classert that ends the loop.
// build: -Werror

// run: search 4 i32[8] i32[4]
kernel void search(global const int *a, global int *out)
{
    int i = 0;
    while (a[i] != -1) // bounds: read: a[8]
        i++;
    out[get_global_id(0)] = i;
}

// run: long_but_finite 1 i32[2] i32=5000
// leaves 0: 5000
kernel void long_but_finite(global int *a, int n)
{
    int total = a[n]; // bounds: a[5000] | !cut short
    for (int i = 0; i < n; i++)
        total++;
    a[0] = total;
}
