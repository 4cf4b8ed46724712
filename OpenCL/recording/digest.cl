/* Works out the digests of some buffers, as src/recording/digest.c does. A row of work-groups takes
 * each buffer. Each group writes the sums for its part of that, and the host adds those up. */

typedef struct {
    ulong start, size; /* in bytes */
    ulong real_size;   /* 4 for floats, 8 for doubles, or 0 */
} job;

typedef struct {
    job of[CLASSERT_DIGEST_BUFFERS];
    ulong first_sum;
} jobs;

typedef struct {
    ulong hash;
    float sum, squares;
} sums;

/* The device may have no doubles. */
float narrowed(ulong bits)
{
    int exponent = (int)(bits >> 52 & 0x7ff) - 1023 + 127;
    uint size = exponent <= 0     ? 0
                : exponent >= 255 ? 0x7f800000
                                  : (uint)exponent << 23 | (uint)(bits >> 29 & 0x7fffff);
    return as_float((uint)(bits >> 32) & 0x80000000 | size);
}

ulong word_at(global const uchar *bytes, ulong size, ulong index)
{
    if (8 * index + 8 <= size)
        return as_ulong(vload2(index, (global const uint *)bytes));
    ulong word = 0;
    for (ulong at = size; at > 8 * index; at--)
        word = word << 8 | bytes[at - 1];
    return word;
}

kernel void digest(global sums *results, local sums *parts, jobs all, global const uchar *a,
                   global const uchar *b, global const uchar *c, global const uchar *d,
                   global const uchar *e, global const uchar *f)
{
    const uint row = get_group_id(1), me = get_local_id(0);
    const job own = all.of[row];
    global const uchar *bytes =
        (row == 0 ? a : row == 1 ? b : row == 2 ? c : row == 3 ? d : row == 4 ? e : f) + own.start;
    const ulong words = (own.size + 7) / 8, share = words / get_num_groups(0) + 1;
    const ulong first = share * get_group_id(0), end = min(first + share, words);
    ulong hash = 0;
    float2 total = 0, lost = 0;
    for (ulong i = first + me; i < end; i += get_local_size(0)) {
        const ulong word = word_at(bytes, own.size, i);
        const ulong placed = word + CLASSERT_HASH_STEP * (i + 1);
        const ulong mixed = CLASSERT_HASH_MIX(placed);
        hash += CLASSERT_HASH_MIX(mixed);
        const float2 x = own.real_size == 4   ? as_float2(word)
                         : own.real_size == 8 ? (float2)(narrowed(word), 0)
                                              : (float2)0;
        /* Kahan's summation. */
        const float2 more = (float2)(x.x + x.y, x.x * x.x + x.y * x.y) - lost, next = total + more;
        lost = (next - total) - more;
        total = next;
    }
    parts[me].hash = hash;
    parts[me].sum = total.x;
    parts[me].squares = total.y;
    for (uint half_of = get_local_size(0) / 2; half_of; half_of /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (me < half_of) {
            parts[me].hash += parts[me + half_of].hash;
            parts[me].sum += parts[me + half_of].sum;
            parts[me].squares += parts[me + half_of].squares;
        }
    }
    if (!me)
        results[all.first_sum + row * get_num_groups(0) + get_group_id(0)] = parts[0];
}
