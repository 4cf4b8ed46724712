/* Blelloch's exclusive scan of each block, two elements to a work-item. */
#include "assert.cl"

kernel void scan(global const uint *in, global uint *out, local uint *tree)
{
    int id = get_local_id(0), n = 2 * get_local_size(0);
    int i = 2 * get_global_id(0);
    tree[2 * id] = in[i];
    tree[2 * id + 1] = in[i + 1];

    int offset = 1;
    for (int active = n >> 1; active > 0; active >>= 1) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (id < active)
            tree[offset * (2 * id + 2) - 1] += tree[offset * (2 * id + 1) - 1];
        offset *= 2;
    }
    if (id == 0)
        tree[n - 1] = 0;
    for (int active = 1; active < n; active *= 2) {
        offset >>= 1;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (id < active) {
            int left = offset * (2 * id + 1) - 1, right = left + offset;
            uint before = tree[left];
            tree[left] = tree[right];
            tree[right] += before;
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    assert(tree[2 * id] <= tree[2 * id + 1]);
    out[i] = tree[2 * id];
    out[i + 1] = tree[2 * id + 1];
}
