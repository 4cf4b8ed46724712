#include "assert.cl"

/* Shares n items out among the work-items. outs[0] is the size of a share, and outs[1] is how many
 * items the shares cover.
 *
 * ASSERT_PARAMS is for hosts that have no classert library; with one, it can be left out. */
kernel void example(uint n, global uint *outs ASSERT_PARAMS)
{
    uint workers = get_global_size(0);
    uint share = (n + workers - 1) / workers;
    uint begin = get_global_id(0) * share;
    uint end = begin + share;

    PRINT_ONCE("sharing %u items among %u work-items", n, workers);
    PRINT_IF(get_local_id(0) == 0, "group %u begins at item %u", (uint)get_group_id(0), begin);

    /* This fails on purpose: the share was rounded up, so the last one runs past n. */
    assert_uint64(end <= n, end);

    if (get_global_id(0) == workers - 1) {
        outs[0] = share;
        outs[1] = end;
    }
}
