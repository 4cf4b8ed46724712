/* Kernels for the tests of --html. A line that a test names ends with a comment. */

int pick(bool fails)
{
    int pair[2] = {1, 2};
    return pair[fails ? 2 : 0];
}

kernel void border(global int *out, int width, int height)
{
    int x = get_global_id(0), y = get_global_id(1);
    int pair[2] = {1, 2};
    int a = pair[x == width - 1 ? 2 : 0]; // last column
    int b = pair[y == height - 1 ? 2 : 0];
    if (!x && !y)
        out[0] = a + b;
}

kernel void tiles(global int *out, int from)
{
    if (pick(get_global_id(0) >= from && get_local_id(0) == 3) > 9)
        out[0] = 1;
}

kernel void layers(global int *out)
{
    if (pick(get_global_id(2) == 2 && get_global_id(1) == 1) > 9)
        out[get_global_id(0)] = 1;
}

kernel void smooth(global int *out, local int *tile)
{
    int i = get_local_id(0);
    tile[i] = i;
    int left = tile[(i + 7) % 8];
    int right = tile[(i + 1) % 8];
    out[i] = left + right;
}

int next(int n, int *turns)
{
    int after = n % 2 ? 3 * n + 1 : n / 2;
    *turns += 1; // counts
    return after;
}

kernel void steps(global const int *start, global int *count)
{
    int n = start[get_global_id(0)], turns = 0; // starts
    while (n > 1) {
        int before = n;
        n = next(before, &turns); // calls
    }
    if (turns) {
        int n = -turns; // hides
        turns = -n;
    }
    count[get_global_id(0)] = turns; // stores
}

kernel void sum(global int *out, int count)
{
    int total = 0;
    for (int i = 0; i < count; i++)
        out[i] = total += 3;
}
