/* The tests of the overflow check, for one lane. None makes a signed operation that can overflow
 * itself, so no compiler can reason one away. */

/* Whether a value lies outside the signed integers of this width. */
CLASSERT_INLINE int classert_exceeds(long value, int bits)
{
    return ((ulong)value + (1UL << (bits - 1))) >> bits != 0;
}

/* A sum has overflowed if its sign differs from that of both terms, and a difference if its sign
 * and the subtrahend's both differ from the minuend's. */
CLASSERT_INLINE int classert_sum_overflows32(uint a, uint b)
{
    return (int)((a ^ (a + b)) & (b ^ (a + b))) < 0;
}

CLASSERT_INLINE int classert_sum_overflows64(ulong a, ulong b)
{
    return (long)((a ^ (a + b)) & (b ^ (a + b))) < 0;
}

CLASSERT_INLINE int classert_difference_overflows32(uint a, uint b)
{
    return (int)((a ^ (a - b)) & (a ^ b)) < 0;
}

CLASSERT_INLINE int classert_difference_overflows64(ulong a, ulong b)
{
    return (long)((a ^ (a - b)) & (a ^ b)) < 0;
}

CLASSERT_INLINE int classert_product_overflows32(int a, int b)
{
    return classert_exceeds((long)a * b, 32);
}

CLASSERT_INLINE int classert_product_overflows64(long a, long b)
{
    return mul_hi(a, b) != (long)((ulong)a * (ulong)b) >> 63;
}
