// Declarations that hide what a name is, or that promise what a twin cannot keep.
//@ options: -w
//@ prove: never
typedef int row[4];
typedef row grid[2];
typedef char name[4];

static int through(int pair[2], int i)
{
    __auto_type deduced = pair;
    __typeof__(pair) same = pair;
    return deduced[i] + same[i];
}

//@ test arrays: arrays 1 out=iota[6, 1] n=4
//@ expect: out={0, 0, 0, 0, 8, 0}
kernel void arrays(global int *out, int n)
{
    row r = {n, 2, 3, 4};
    grid g = {{n}};
    name s = {n};
    __typeof__(r) like = {n};
    out[0] = r[n]; //@ here: bounds r[4]
    out[1] = g[1][n]; //@ here: bounds g[1][4]
    out[2] = s[n]; //@ here: bounds s[4]
    out[3] = like[n]; //@ here: bounds like[4]
    out[4] = through(r, n - 1);
    out[5] = (int[]){5, 6, 7, 8}[n]; //@ here: bounds read
}

typedef struct __attribute__((packed)) {
    char tag;
    int cells[2][2];
    union {
        int words[2];
        char bytes[8];
    } either;
    int rest[1];
} packed;

typedef struct {
    int length, rest[1];
} aligned;

//@ test packing: packing 1 p=(uchar)zero[37] one=1
//@ expect: p={0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 3, 0, 0, 0, 4, ...}
kernel void packing(global packed *p, int one)
{
    p->cells[0][one] = 1;
    p->cells[1][one] = 2;
    p->either.words[one] = 3;
    p->rest[one - 1] = 4;
    *p->rest /= one;
    ((global aligned *)p->cells)->rest[one] = 5; //@ here: bounds misaligned
}

//@ test hiding: hiding 1 a=zero[8] any=2 min=5
kernel void hiding(global int *a, int any, int min)
{
    local int tile[4];
    vstore2((int2)(any) / vload2(0, a), 1, a); //@ here: division "division by zero"
    event_t done = async_work_group_copy(tile, a, min, 0); //@ here: bounds tile[4]
    wait_group_events(1, &done);
}

__attribute__((const, noinline)) int quotient(int a, int b)
{
    return a / b; //@ here: division test=purity id=1,0,0
}

__attribute__((noinline, __pure__)) int element(global const int *a, int i)
{
    return a[i]; //@ here: bounds a[2] test=purity id=1,0,0
}

//@ test purity: purity 2 a=iota[2, 1]
kernel void purity(global int *a)
{
    int i = get_global_id(0);
    a[i] = quotient(6, 1 - i) + element(a, 2 * i);
}

//@ test pragmas: pragmas 1 a=iota[4, 1] n=4
kernel void pragmas(global float *a, int n)
{
#pragma OPENCL FP_CONTRACT OFF
#pragma unroll 2
    for (int i = 1; i <= n; i++)
        a[i] = a[0] * a[0] + a[0]; //@ here: bounds a[4]
}
