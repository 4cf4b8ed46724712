// A loop that only a suppressed read keeps alive ends, and a short one runs whole. This holds on
// every device; loops-cut.cl shows that it is classert that ends the loop.
//@ options: -Werror

//@ test search: search 4 a=iota[8, 1] out=iota[4, 1]
kernel void search(global const int *a, global int *out)
{
    int i = 0;
    while (a[i] != -1) //@ here: bounds "read: a[8]"
        i++;
    out[get_global_id(0)] = i;
}

//@ test long_but_finite: long_but_finite 1 a=iota[2, 1] n=5000
//@ expect: a={5000, ...}
kernel void long_but_finite(global int *a, int n)
{
    int total = a[n]; //@ here: bounds a[5000] without="cut short"
    for (int i = 0; i < n; i++)
        total++;
    a[0] = total;
}
