// Ordinary OpenCL C that a rewriter might trip over. The results show that it kept its meaning.
//@ options: -Werror -DTURNS=4 -D WIDE=float4
#include "assert.cl"

#define AT(p, i) (p)[(i)]
#define SWAP(x, y)             \
    do {                       \
        __typeof__(x) t = (x); \
        (x) = (y);             \
        (y) = t;               \
    } while (0)

typedef struct __attribute__((packed)) {
    char tag;
    int value;
} packed;

typedef struct {
    int v[2];
} two;

constant two table[2] = {{{1, 2}}, {.v = {[1] = 4}}};
constant char greeting[] = "hi";

static two make(int x)
{
    return (two){{x, x + 1}};
}

static int by_value(two t, int i)
{
    t.v[0]++;
    return t.v[i];
}

static int sized(int w[2], int i)
{
    w++;
    return w[i];
}

static int grid(int m[][2], int i)
{
    return m[i][1];
}

static int unnamed(global int *p, const int n), other(int x);

//@ test expressions: expressions 1 a=iota[20, 1] one=1
//@ expect: a={0, 2, 5, 8, 3, 4, 105, 6, 12, 9, 1, 2, 3, 7, 98, 4, 5, 1, 2, 6}
kernel void expressions(global int *a, int one)
{
    int own[4] = {5, 6, 7, 8}, m[2][2] = {{1, 2}, {3, 4}};
    ((global WIDE *)a)[one - 1] = (float4)(0);
    a[1] = a[one] ?: a[19] / 10;
    __typeof__(a[1000]) *same = a + 2;
    *same = _Generic(own[1000], char : a[1000], default : own[one - 1]);
    a[3] = sized(own, one + 1);
    a[4] = make(2).v[one];
    a[5] = table[one].v[one];
    a[6] = greeting[one];
    a[7] = by_value(make(5), one - 1);
    a[8] = ({
        int *p = own;
        p[0] + p[2];
    });
    a[9] = (int[]){8, 9}[one];
    SWAP(own[0], own[one]);
    AT(a, 10) = own[0] - own[1];
    int4 v = (int4)(a[10], a[1], (int2)(own[2], own[3]));
    v.s23.x = 3;
    a[11] = v.lo.y;
    a[12] = as_int4(as_float4(v)).z;
    ((global packed *)(a + 13))->value = 0;
    a[13] = 7;
    a[14] = "ab"[one];
    a[15] = grid(m, one);
    a[16] = a[17] = unnamed(a, one);
    a[17] = (a[one] > 1) ? (void)a[0], 1 : 0;
    (void)a[0];
    a[18] = v[one];
    a[19] = other(a[one]) + (*&a)[0];
}

static int unnamed(global int *p, const int n)
{
    return p[n + 1];
}

static int other(int x)
{
    return 3 * x;
}

//@ test statements: statements 1 a=iota[8, 1] one=1
//@ expect: a={10, 2, 9, 5, 4, 7, 8, ...}
kernel __attribute__((vec_type_hint(int))) void statements(global int *restrict a, const int one)
{
    int total = 0;
#pragma unroll TURNS
    for (int i = 0; i < TURNS; i++)
        total += a[i];
    a[0] = total;
    _Pragma("unroll 1") for (global int *p = a + 2, *end = p + one; p < end; ++p) *p *= 3;
    switch (a[one]) {
        global int *late;
    case 2:
        late = a + 3;
        ++*late;
        break;
    default:
        a[1000] = 0;
    }
    if (one)
        goto skipped;
    global int *jumped = a;
    jumped[1000] = 0;
skipped:
    do
        a[4]--;
    while (a[4] > 4);
    {
        global int *outer = a;
        int a[1] = {7};
        outer[5] = a[one - 1];
    }
    for (;;)
        if (++a[6] > 7)
            break;
    volatile int kept[2] = {0};
    kept[one] = kept[0];
    a[7 + //@ here: bounds "write: a[8]"
      one] = 0;
    AT(a, 8 * one) = 0; //@ here: bounds "write: a[8]"
}

// The values of the device's macros reach the instrumenter only through its probe.
//@ test device_macros: device_macros 1 a=iota[1, 1] one=1
kernel void device_macros(global int *a, int one)
{
#if defined(__OPENCL_VERSION__) && __OPENCL_C_VERSION__ >= CL_VERSION_1_1 && defined(M_PI_F) && defined(cl_khr_byte_addressable_store) && __ENDIAN_LITTLE__
    a[one] = 0; //@ here: bounds a[1]
#endif
#if defined(cl_no_such_extension) || defined(__FAST_RELAXED_MATH__) || TURNS != 4
    a[one] = 0;
#endif
}

//@ test an update of a chosen lvalue: chosen 1 a=zero[2] one=1
//@ expect: a={1, 1}
//@ expect: fault unchecked "it assigns to"
kernel void chosen(global float *a, int one)
{
    _Generic(one, default : a[one]) += 1;
    __builtin_choose_expr(1, a[one - 1], one) += 1;
}

//@ test a store through a chosen pointer: through_chosen 1 a=zero[2] one=1
//@ expect: a={0, 1}
kernel void through_chosen(global float *a, int one)
{
    _Generic(one, default : a + one)[0] += 1;
}
