// A loop's first part and the end of its turn have guards that end alike. A compiler that shares
// that code gives the loop two entries, and PoCL crashes on such a loop behind a barrier.
//@ checks: all
//@ prove: always

//@ test stepped: stepped 4/4 pairs={9, 1, 2, 3, 4, 5, 6, 7} ends={0, 4}
//@ expect: pairs={1, 9, 2, 3, 4, 5, 7, 6}
kernel void stepped(global int2 *pairs, global const int *ends)
{
    int size = ends[1] - ends[0];
    for (int first = 2; first < size; first *= 2) {
        for (int at = get_local_id(0); at < size; at += get_local_size(0)) {
            int2 own = pairs[ends[0] + at], turned = pairs[ends[0] + at].yx;
            bool is_even = (at & first) == 0;
            for (int bit = first * 2; bit < 2 * size; bit *= 2) {
                is_even ^= !(at & bit);
            }
            if ((is_even ? turned.x : own.x) > 5)
                pairs[ends[0] + at] = turned;
        }
        barrier(CLK_GLOBAL_MEM_FENCE);
    }
}

//@ test unstepped: unstepped 4/4 pairs={9, 1, 2, 3, 4, 5, 6, 7} ends={0, 4}
//@ expect: pairs={1, 9, 2, 3, 4, 5, 7, 6}
kernel void unstepped(global int2 *pairs, global const int *ends)
{
    int size = ends[1] - ends[0];
    for (int first = 2; first < size; first *= 2) {
        for (int at = get_local_id(0); at < size; at += get_local_size(0)) {
            int2 own = pairs[ends[0] + at], turned = pairs[ends[0] + at].yx;
            bool is_even = (at & first) == 0;
            for (int bit = first * 2; bit < 2 * size;) {
                is_even ^= !(at & bit);
                bit *= 2;
            }
            if ((is_even ? turned.x : own.x) > 5)
                pairs[ends[0] + at] = turned;
        }
        barrier(CLK_GLOBAL_MEM_FENCE);
    }
}
