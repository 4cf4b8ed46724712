#define WIDTH 4
#define TWICE(x) (2 * (x))
#define BUMP(x) ((x) += 1)
typedef struct { char key; float2 at; union { uint bits; float real; }; int pair[2]; } point;

int square(int n) { int result = n; result *= n; return result; }
int logged(global int *a) { return a[0]++; }

kernel void places(global int *a, int n)
{
    int i = get_global_id(0), total = 0, many[70] = {7};
    point p = {-2, (float2)(0.1f, 2), {0x3f800000}, {5, 6}};
    int4 lanes = (int4)(i, 1, 2, 3);
#pragma unroll WIDTH
    for (int turn = 0; turn < 2; turn++)
        total += turn + 1;
    if (i)
        lanes = (int4)(0);
    else if (n)
        total += 10;
    else {
        total += 100;
    }
    switch (i)
    case 1:
        total += 1000;
    do
        if (n) total++; else total--;
    while (0);
#undef WIDTH
#define WIDTH 5
#if 0
    total = 0;
#endif
    a[i] = total + lanes.y +
           many[1] + p.pair[0] - 5;
}
