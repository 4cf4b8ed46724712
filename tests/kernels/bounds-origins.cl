// Bounds follow a pointer, so reaching a neighbouring object is a fault as well.
// build: -Werror
typedef global int *ints;
typedef struct {
    global int *data;
    int length;
} span;

static void put(global int *p, int i)
{
    p[i] = 1; // bounds: b[4] | function put; | via put_later follows;
}

static void put_later(ints p, int i)
{
    p += 2;
    put(p, i);
}

static global int *either(global int *x, global int *y, int which)
{
    if (which)
        return y + 1;
    return x;
}

static int last(const int w[2], int n)
{
    return w[n]; // bounds: read: small[3]
}

static void clear(local float *p, int n)
{
    while (n--)
        *p++ = 0; // bounds: tile[4]
}

static void advance(global int **p)
{
    ++*p;
}

// run: follows 1 i32[8] i32[4] i32=4
kernel void follows(global int *a, global int *b, int n)
{
    local float tile[4];
    int small[3] = {0}, large[8] = {0};
    global int *p = a, *q;
    p[n] = 1;
    p = b;
    p[n] = 1; // bounds: b[4]
    q = p = n ? b + 1 : a;
    q[n - 1] = 1; // bounds: b[4]
    (n ? b : a)[n] = 1; // bounds: b[4]
    (n ? a : b)[n] = 1;
    (p = a, b)[n] = 1; // bounds: b[4]
    p[n] = 1;
    (&b[2])[n - 2] = 1; // bounds: b[4]
    ((global int *)(global void *)b)[n] = 1; // bounds: b[4]
    a[b - a] = 1; // bounds: write: a
    put(a, n);
    put_later(b, n - 2);
    either(a, b, 0)[n] = 1;
    either(a, b, n)[n] = 1; // bounds: b[5]
    p = either(either(a, b, n), a, 0);
    p[n] = 1; // bounds: b[5]
    a[0] = last(large, n) + last(small, n - 1);
    clear(tile, n + 1);
    for (global int *at = b; at <= b + n; at++)
        *at = 0; // bounds: b[4]
    p = a, q = b;
    for (int turn = 0; turn < 3; turn++) {
        global int *other = p;
        p = q;
        q = other;
    }
    q[n] = 1;
    p[n] = 1; // bounds: b[4]
    b = a;
    b[n] = 1;
}

// run: kept 1 i32[8] i32[4] i64=1000000000
// leaves 1: 7 7 7 7
kernel void kept(global int *a, global int *b, long far)
{
    span s = {b, 4};
    global int *both[2] = {a, b}, *p = b;
    s.data[0] = 7;
    s.data[far] = 1; // bounds: write: b[1000000000]
    both[far > 0][1] = 7;
    both[0][-far] = 1; // bounds: write
    *(global int *)((size_t)b + 8) = 7;
    *(global int *)((size_t)b + far * 4) = 1; // bounds: none of the kernel's buffers
    advance(&p);
    p[2] = 7;
    p[far] = 1; // bounds: write
}

typedef struct {
    int head, cells[4], tail;
} framed;

// A member array keeps its own bounds behind a pointer that was kept in a struct.
// run: held_member 1 i32[6] i32=-1
kernel void held_member(global framed *frame, int at)
{
    struct {
        global framed *frame;
    } holder = {frame};
    global int *cells = holder.frame->cells;
    frame->tail = cells[at]; // bounds: cells[-1]
}

// Where local addresses have 32 bits, this pointer wraps, and its element is still a good one.
// run: one_based 1 i32[1] local[16] i32=4
// leaves 0: 9
kernel void one_based(global int *out, local int *row, int back)
{
    local int *before = row - back;
    before[back] = 9;
    *out = row[0];
}
