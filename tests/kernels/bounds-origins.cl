// Bounds follow a pointer, so reaching a neighbouring object is a fault as well.
//@ options: -Werror
typedef global int *ints;
typedef struct {
    global int *data;
    int length;
} span;

static void put(global int *p, int i)
{
    p[i] = 1; //@ here: bounds b[4] function=put via=put_later,follows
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
    return w[n]; //@ here: bounds "read: small[3]"
}

static void clear(local float *p, int n)
{
    while (n--)
        *p++ = 0; //@ here: bounds tile[4]
}

static void advance(global int *private *p)
{
    ++*p;
}

//@ test follows: follows 1 a=iota[8, 1] b=iota[4, 1] n=4
kernel void follows(global int *a, global int *b, int n)
{
    local float tile[4];
    int small[3] = {0}, large[8] = {0};
    global int *p = a, *q;
    p[n] = 1;
    p = b;
    p[n] = 1; //@ here: bounds b[4]
    q = p = n ? b + 1 : a;
    q[n - 1] = 1; //@ here: bounds b[4]
    (n ? b : a)[n] = 1; //@ here: bounds b[4]
    (n ? a : b)[n] = 1;
    (p = a, b)[n] = 1; //@ here: bounds b[4]
    p[n] = 1;
    (&b[2])[n - 2] = 1; //@ here: bounds b[4]
    ((global int *)(global void *)b)[n] = 1; //@ here: bounds b[4]
    a[b - a] = 1; //@ here: bounds "write: a"
    put(a, n);
    put_later(b, n - 2);
    either(a, b, 0)[n] = 1;
    either(a, b, n)[n] = 1; //@ here: bounds b[5]
    p = either(either(a, b, n), a, 0);
    p[n] = 1; //@ here: bounds b[5]
    a[0] = last(large, n) + last(small, n - 1);
    clear(tile, n + 1);
    for (global int *at = b; at <= b + n; at++)
        *at = 0; //@ here: bounds b[4]
    p = a, q = b;
    for (int turn = 0; turn < 3; turn++) {
        global int *other = p;
        p = q;
        q = other;
    }
    q[n] = 1;
    p[n] = 1; //@ here: bounds b[4]
    b = a;
    b[n] = 1;
}

//@ test kept: kept 1 a=iota[8, 1] b=iota[4, 1] far=1000000000
//@ expect: b={7, 7, 7, 7}
kernel void kept(global int *a, global int *b, long far)
{
    span s = {b, 4};
    global int *both[2] = {a, b}, *p = b;
    s.data[0] = 7;
    s.data[far] = 1; //@ here: bounds "write: b[1000000000]"
    both[far > 0][1] = 7;
    both[0][-far] = 1; //@ here: bounds write
    *(global int *)((size_t)b + 8) = 7;
    *(global int *)((size_t)b + far * 4) = 1; //@ here: bounds "none of the kernel's buffers"
    advance(&p);
    p[2] = 7;
    p[far] = 1; //@ here: bounds write
}

typedef struct {
    int head, cells[4], tail;
} framed;

// A member array keeps its own bounds behind a pointer that was kept in a struct.
//@ test held_member: held_member 1 frame=(int)iota[6, 1] at=-1
kernel void held_member(global framed *frame, int at)
{
    struct {
        global framed *frame;
    } holder = {frame};
    global int *cells = holder.frame->cells;
    frame->tail = cells[at]; //@ here: bounds cells[-1]
}

// Where local addresses have 32 bits, this pointer wraps, and its element is still a good one.
//@ test one_based: one_based 1 out=iota[1, 1] row=local[4] back=4
//@ expect: out={9}
kernel void one_based(global int *out, local int *row, int back)
{
    local int *before = row - back;
    before[back] = 9;
    *out = row[0];
}

//@ test a local pointer that is aligned as a number: realigned 1 out=zero[1] room=local[64] at=40
kernel void realigned(global int *out, local char *room, int at)
{
    local int *words = (local int *)(((size_t)room + 15) & ~(size_t)15);
    words[0] = 1;
    words[at] = 2; //@ here: bounds room[
    *out = words[0];
}
