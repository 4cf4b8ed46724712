int next(int n)
{
    if (n % 2)
        return 3 * n + 1;
    return n / 2;
}

kernel void steps(global const int *start, global int *count)
{
    int n = start[get_global_id(0)], turns = 0;
    while (n > 1) {
        n = next(n);
        turns++;
    }
    count[get_global_id(0)] = turns;
}

kernel void add(global int *a, int n)
{
    a[get_global_id(1) * get_global_size(0) + get_global_id(0)] += n;
}

kernel void sum(global int *a, int turns)
{
    int total = 0;
    for (int i = 0; i < turns; i++)
        total += i & 1;
    a[get_global_id(0) ^ 1] = total;
    a[total] /= a[total] - 4;
}

typedef struct { char key; float2 at; } point;
typedef union { uint bits; float real; } word;

kernel void types(global uchar *bytes, global half *halves, global point *points)
{
    char small = bytes[1] - 4;
    word w = {0x3f800000};
    global point *p = points + 1;
    p->at = (float2)(0.1f, -1 / 0.f);
    global int *none = 0, *ints = (global int *)(bytes + 4);
    ints[1] = small;
    vstore_half_rtz(0.3f, 2, halves);
    vstore_half(0.3f, 3, halves);
    int table[100] = {7};
}

kernel void says(global int *a)
{
#if __OPENCL_C_VERSION__ >= 120
    printf("said %d\n", a[0]);
#endif
}

kernel void shift(global int *a)
{
    local int tile[4];
    int i = get_local_id(0);
    tile[i] = a[i];
    int neighbour = tile[3];
    a[i] = neighbour;
}

kernel void stale(global int *a, global int *b)
{
    int value = a[1];
    if (value)
        b[0] = 1;
}

kernel void spins(global int *a)
{
    uint n = 0;
    while (a[0])
        n += 2;
    a[1] = n;
}

kernel void rows(global int *a)
{
    local int tile[2][3][4];
    local int *row = &tile[0][0][0] + 20;
    row[1] = a[0];
    a[1] = vload2(0, row).y;
}

__attribute__((reqd_work_group_size(8, 8, 1))) kernel void wide(global uint *a, local uint *spare)
{
    local uint tile[8][8];
    const uint x = get_local_id(0), y = get_local_id(1);
    tile[y][x] = get_global_id(0) * 1000 + get_global_id(1);
    spare[8 * y + x] = x;
    barrier(CLK_LOCAL_MEM_FENCE);
    uint4 lanes = (uint4)(tile[x][y], spare[x], 2, 3);
    uint words[4] = {1, 2, 3, 4};
#pragma unroll
    for (int turn = 0; turn < 200; turn++)
        words[turn & 3] += words[(turn + 1) & 3] ^ lanes.x;
    atomic_xor(a + x, words[0]);
}
