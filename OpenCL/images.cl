/* Reads of an image through a sampler. */

/* The mode of a kernel's sampler argument, counted among its samplers. */
CLASSERT_INLINE uint classert_sampler(ulong word, int number)
{
    return number < CLASSERT_MOST_SAMPLERS ? word >> CLASSERT_SAMPLER_SHIFT(number) & 3
                                           : CLASSERT_SAMPLER_SAFE;
}

/* Whether a floating-point coordinate lies outside the image. Where rounding or filtering decides
 * which pixels are read, a coordinate on the very edge passes. */
CLASSERT_INLINE int classert_is_outside(uint mode, float at, uint extent)
{
    float edge = mode == CLASSERT_SAMPLER_NORMALISED ? 1.0f : (float)extent;
    return !(at >= 0.0f && (mode == CLASSERT_SAMPLER_NEAREST ? at < edge : at <= edge));
}
