// A pointer that is kept in a private struct, array or variable still knows its object.
//@ options: -Werror
typedef struct {
    int length;
    local int *cells;
} row;

typedef struct {
    char tag;
    row rows[2];
    int *own;
    constant int *table;
} sheet;

constant int primes[3] = {2, 3, 5};

//@ test initialisers: initialisers 1 out=iota[2, 1] n=4
//@ expect: out={7, 5}
kernel void initialisers(global int *out, int n)
{
    local int a[4], b[8];
    int own[4];
    row plain = {4, a}, other = {.cells = b, .length = 8};
    sheet braced = {1, {{4, a}, other}, own, primes};
    sheet flat = {1, 8, b, 4, a, own};
    sheet named = {.table = primes, .rows[1].cells = a, own};
    local int *both[] = {[1] = a, [0] = b}, *alone = {a};
    plain.cells[n] = 1; //@ here: bounds "write: a[4]"
    other.cells[n] = 7;
    braced.rows[0].cells[n] = 1; //@ here: bounds "write: a[4]"
    braced.rows[1].cells[2 * n] = 1; //@ here: bounds "write: b[8]"
    braced.own[n] = 1; //@ here: bounds "write: own[4]"
    out[0] = braced.table[n - 1]; //@ here: bounds "read: primes[3]"
    out[0] = flat.rows[0].cells[n];
    flat.rows[n / 4].cells[n] = 1; //@ here: bounds "write: a[4]"
    named.rows[1].cells[n] = 1; //@ here: bounds "write: a[4]"
    named.own[-n] = 1; //@ here: bounds "write: own[-4]"
    out[1] = named.table[n - 2];
    both[n / 4][n] = 1; //@ here: bounds "write: a[4]"
    both[n / 8][n] = 7;
    alone[n] = 1; //@ here: bounds "write: a[4]"
}

// Oclgrind lacks an intrinsic that LLVM leaves where it inlines a function that returns a struct.
__attribute__((noinline)) row make(local int *cells, int length)
{
    row made;
    made.cells = cells;
    made.length = length;
    return made;
}

static void point(row *r, local int *cells)
{
    r->cells = cells;
}

static int by_value(row r, int i)
{
    return r.cells[i]; //@ here: bounds "read: a[4]"
}

static int by_pointer(const row *r, int i)
{
    return r->cells[i]; //@ here: bounds "read: a[5]"
}

static int of_rows(local int *const *rows, int y, int x)
{
    return rows[y][x]; //@ here: bounds "read: a[6]"
}

static void swap(local int **x, local int **y)
{
    local int *was = *x;
    *x = *y;
    *y = was;
}

//@ test calls: calls 1 out=iota[3, 1] b=local[8] n=4
//@ expect: out={24, 0, 0}
kernel void calls(global int *out, local int *b, int n)
{
    local int a[4];
    for (int i = 0; i < 8; i++)
        b[i] = 6;
    row small = make(a, 4), large;
    point(&large, b);
    struct {
        int height;
        local int *rows[2];
        row *current;
    } grid = {2, {b, a}, &small};
    out[0] = by_value(large, n) + by_pointer(&large, n + 1) + of_rows(grid.rows, 0, n + 2);
    out[0] += by_value((row){8, b}, n);
    out[1] = by_value(small, n) + by_pointer(&small, n + 1) + of_rows(grid.rows, 1, n + 2);
    out[2] = grid.current->cells[n]; //@ here: bounds "read: a[4]"
    local int *p = a;
    swap(&p, &b);
    p[n] = 1;
    b[n] = 1; //@ here: bounds "write: a[4]"
    p[2 * n] = 1; //@ here: bounds "write: b[8]"
}

//@ test changes: changes 1 g=iota[4, 1] h=iota[8, 1] n=4
//@ expect: g={9, 9, 9, 9}
kernel void changes(global int *g, global int *h, int n)
{
    local int a[4], b[8];
    row x = {4, a}, y = {8, b}, z;
    z = x, x = y, y = z;
    x.cells[n] = 1;
    y.cells[n] = 1; //@ here: bounds "write: a[4]"
    z = n ? y : x;
    z.cells += n - 1;
    *z.cells++ = 1;
    *z.cells = 1; //@ here: bounds "write: a[4]"
    (--z.cells)[n] = 1; //@ here: bounds "write: a[7]"
    local int *p = z.cells = n ? b : a;
    p[2 * n] = 1; //@ here: bounds "write: b[8]"
    z.cells[2 * n] = 1; //@ here: bounds "write: b[8]"
    global int *buffers[4];
    int at = 0;
    while (at < n)
        buffers[at++] = g;
    for (at = 0; at < n;)
        buffers[at][at] = 9, at++;
    buffers[--at][h - g] = 1; //@ here: bounds "write: g"
    buffers[n] = h; //@ here: bounds "write: buffers[4]"
}

// One address can be the end of one object and the start of another. A write that cannot be followed
// must not leave the old object in place.
//@ test no_false_alarm: no_false_alarm 1 out=iota[4, 1] n=3
//@ expect: out={4, 5, 8, 6}
kernel void no_false_alarm(global int *out, int n)
{
    int t[2][4] = {{1, 2, 3, 4}, {5, 6, 7, 8}}, few[1] = {0};
    struct {
        int *end, *start;
    } s = {t[0] + n + 1, t[1]}, copy = {few, few};
    out[0] = s.end[n - 4];
    out[1] = s.start[n - 3];
    for (size_t i = 0; i < sizeof s; i++)
        ((char *)&copy)[i] = ((char *)&s)[i];
    out[2] = copy.start[n];
    s.start = (private int[]){0, 0, 0, 6};
    out[3] = s.start[n];
}

//@ test across_a_barrier: across_a_barrier 8/4 out=iota[8, 1] step=1
//@ expect: out={1, 2, 3, 0, 1, 2, 3, 0}
kernel void across_a_barrier(global int *out, int step)
{
    local int tile[4];
    int me = get_local_id(0);
    row mine;
    if (step) {
        mine.cells = tile + me;
        *mine.cells = me;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    out[get_global_id(0)] = mine.cells[step]; //@ here: bounds "read: tile[4]" count=2
}
