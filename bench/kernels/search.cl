/* Binary search: divergent, with an index that no counted loop describes. */
#include "assert.cl"

static int lower_bound(global const uint *sorted, int n, uint key)
{
    int low = 0, high = n;
    while (low < high) {
        int middle = low + (high - low) / 2;
        if (sorted[middle] < key)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

kernel void search(global const uint *sorted, global const uint *keys, global int *places, int n)
{
    int i = get_global_id(0);
    int place = lower_bound(sorted, n, keys[i]);
    assert(place == n || sorted[place] >= keys[i]);
    places[i] = place;
}
