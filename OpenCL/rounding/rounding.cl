/* Moves the results of floating-point operations, as layout.h says.
 *
 * The move is a hash of the seed and the operands. So two work-items that work out the same value
 * still agree on it, and take the same way to a barrier. */

#define CLASSERT_ROUNDING_PARAMETERS ulong classert_noise
#define CLASSERT_ROUNDING_ENTER classert_cx->noise = classert_noise

CLASSERT_INLINE uint classert_hash(ulong noise, ulong bits)
{
    bits = (bits ^ noise * 0x9e3779b97f4a7c15UL) * 0xd6e8feb86659fd93UL;
    return (uint)((bits ^ bits >> 32) * 0xd6e8feb86659fd93UL >> 32);
}

/* `digits` is the number of bits after the point. The top bit of the noise is never set, but the
 * compiler cannot know that. So a value that has been mixed with that bit is hidden from fast math,
 * which would fold each error to zero. */
#define CLASSERT_DEFINE_ROUNDING(real, word, digits)                                               \
    CLASSERT_OUT_OF_LINE real classert_round_##real(ulong noise, uint maker, real x, real y,       \
                                                    real result)                                   \
    {                                                                                              \
        const word hidden = (word)(noise >> 63), sign = ~(~(word)0 >> 1), one = (word)1 << digits; \
        const word bits = as_##word(result) ^ hidden, size = bits & ~sign;                         \
        const uint sort = maker & ~CLASSERT_ROUGH_NEAR_ZERO, flags = (uint)(noise >> 32);          \
        if (!noise || size < 2 * one || size >= sign - 2 * one)                                    \
            return result;                                                                         \
        const real r = as_##real(bits), step = as_##real(size + 1) - as_##real(size);              \
        const bool is_x_larger = (as_##word(x) & ~sign) > (as_##word(y) & ~sign);                  \
        const real larger = is_x_larger ? x : y, smaller = is_x_larger ? y : x;                    \
        const uint hash = classert_hash(noise, (ulong)bits * 3 + as_##word(x) + as_##word(y));     \
        const real chance = (real)(hash >> 8) * 0x1p-24f;                                          \
        real error = 0;                                                                            \
        if (sort == CLASSERT_SUM)                                                                  \
            error = smaller - as_##real(as_##word(r - larger) ^ hidden);                           \
        else if (sort == CLASSERT_PRODUCT)                                                         \
            error = fma(x, y, -r);                                                                 \
        else if (sort == CLASSERT_QUOTIENT)                                                        \
            error = fma(-r, y, x) / y;                                                             \
        else if (sort == CLASSERT_FROM_INTEGER ? step > 1                                          \
                                               : sort < CLASSERT_ARGUMENT && bits & 0xfff)         \
            error = hash & 1 ? step : -step;                                                       \
        if (!flags)                                                                                \
            return 2 * fabs(error) > chance * step                                                 \
                       ? as_##real((error < 0) == (r < 0) ? bits + 1 : bits - 1)                   \
                       : r;                                                                        \
        real reach = sort == CLASSERT_FUNCTION ? 16 * step : 4 * step;                             \
        if (sort == CLASSERT_ROUGH_FUNCTION || sort == CLASSERT_SAMPLE ||                          \
            (sort == CLASSERT_FUNCTION && flags & CLASSERT_AS_FAST_MATH && digits == 23))          \
            reach = fmax(fabs(r), (real)(maker != sort)) * 0x1p-11f;                               \
        if (sort == CLASSERT_HALF)                                                                 \
            reach = fabs(r) * 0x1p-8f;                                                             \
        if (sort == CLASSERT_FROM_INTEGER || (sort < CLASSERT_QUOTIENT && error == 0))             \
            return r;                                                                              \
        /* The errors of a long sum may all lean one way, which chance alone would not show. */   \
        return r + (error + (2 * chance - 1) * reach);                                             \
    }

CLASSERT_DEFINE_ROUNDING(float, uint, 23)

#if CLASSERT_ROUNDS_DOUBLES
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
CLASSERT_DEFINE_ROUNDING(double, ulong, 52)
#endif
