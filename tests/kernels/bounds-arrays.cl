// Arrays inside structs and arrays are objects of their own, but for the idioms that say otherwise.
//@ options: -Werror
typedef struct {
    int head[2];
    int tail[2];
} pair;

typedef struct {
    int length;
    int data[1];
} growing;

typedef struct {
    pair pairs[2];
    union {
        uchar bytes[8];
        uint words[2];
    };
} nest;

static int sum(const int *p, int n)
{
    int total = 0;
    for (int i = 0; i < n; i++)
        total += p[i]; //@ here: bounds read head kernel=members
    return total;
}

static int cell(local int (*rows)[4], int y, int x)
{
    return rows[y][x]; //@ here: bounds read kernel=nested
}

//@ test members: members 1 g=(int)iota[8, 1] n=2
//@ expect: g={1, 2, 3, 4, 5, 6, 7, 8}
kernel void members(global pair *g, int n)
{
    pair own = {{1, 2}, {3, 4}};
    nest deep = {0};
    g->head[n] = 0; //@ here: bounds head[2] "2 x int (8 bytes)"
    g[1].tail[1 - n] = 0; //@ here: bounds tail[-1]
    g[n].head[0] = 0; //@ here: bounds "write: g[2]"
    own.head[n] = 0; //@ here: bounds head[2]
    global int *p = g->head;
    p[n] = 0; //@ here: bounds head[2]
    global int *q = g[n].tail;
    q[0] = 0; //@ here: bounds write
    deep.pairs[n].head[0] = 0; //@ here: bounds pairs[2]
    deep.pairs[0].tail[n] = 0; //@ here: bounds tail[2]
    deep.bytes[4 * n] = 0; //@ here: bounds write
    deep.words[n - 1] = sum(own.head, n + 1);
    ((global growing *)g)->data[4 * n - 1] = 0; //@ here: bounds "write: g[2]"
}

//@ test nested: nested 1 out=iota[16, 1] n=4
kernel void nested(global int *out, int n)
{
    local int tile[4][4];
    int cube[3][3][4] = {0};
    tile[1][n] = 0; //@ here: bounds [4]
    tile[n][0] = 0; //@ here: bounds tile[4]
    tile[2][3 - n] = 0; //@ here: bounds [-1]
    tile[0][4 * n] = 0; //@ here: bounds write
    cube[1][n - 1][0] = 0; //@ here: bounds [3]
    cube[1][1][n] = 0; //@ here: bounds [4]
    out[0] = cell(tile, n, 0);
    ((global int(*)[4])out)[1][n] = 0; //@ here: bounds write
}

//@ test idioms: idioms 1 out=iota[16, 1] n=4
//@ expect: out={10, 2, 3, 4, 0, 6, 7, 8, 1, ...}
kernel void idioms(global int *out, int n)
{
    local int tile[4][4];
    int cube[2][2][2] = {0};
    pair own = {{1, 2}, {3, 4}};
    for (int i = 0; i < 4 * n; i++)
        tile[0][i] = i;
    local int *flat = &tile[0][0];
    flat[3 * n] = ((local int *)tile)[2 * n] + *(&tile[0][0] + 15);
    flat = tile[0];
    flat[3 * n] = 0;
    cube[0][0][n + 3] = sum(&cube[0][0][0], 2 * n);
    out[0] = sum((int *)&own, n);
    ((global growing *)out)->data[n - 1] = 0;
    global int *end = &out[4 * n], *before = out - 1;
    before[1 + 2 * n] = end[-1] == 16;
    global pair *outer = (global pair *)((global char *)&((global pair *)out)[1] - 16);
    out[9] = outer->head[0];
    out[10] = sizeof out[1000] + sizeof(tile[9][9]) + vec_step(((global int4 *)out)[99]);
    out[11] = (size_t) & ((global pair *)0)->tail[1];
    out[12] = n < 4 && out[1000];
    out[13] = n < 4 ? out[1000] : &*(out + 1000) - out;
    out[14] = &own.head[n - 2] - own.head;
}
