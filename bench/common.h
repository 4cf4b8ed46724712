/* What the OpenCL host and its CUDA twin must do alike for their ratios to be comparable. */
#ifndef BENCH_COMMON_H
#define BENCH_COMMON_H

#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

/* Enough to fill the largest GPUs, and to overflow their caches where bandwidth is the point. */
enum { GPU_STREAM = 1 << 25, GPU_MATMUL = 2048, GPU_STENCIL = 6144, GPU_ALLPAIRS = 1 << 17 };
enum { GPU_REDUCE = 1 << 26, GPU_SCAN = 1 << 24, GPU_HISTOGRAM = 1 << 26 };

/* Stateless, so that data is the same whichever kernels are chosen. */
static inline uint32_t random_word(uint64_t index)
{
    index = (index + 1) * 0x9e3779b97f4a7c15u;
    index = (index ^ index >> 32) * 0xd6e8feb86659fd93u;
    return (uint32_t)(index >> 32);
}

static inline float random_real(uint64_t index)
{
    return (float)(random_word(index) >> 8) / (1 << 24);
}

static inline uint64_t checksum(const void *data, size_t words)
{
    uint64_t sum = 0;
    for (size_t i = 0; i < words; i++)
        sum += ((const uint32_t *)data)[i] * (2 * (uint64_t)i + 1);
    return sum;
}

static inline int compare_seconds(const void *a, const void *b)
{
    double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

/* The median of a few launches after a warm-up, since another process has just had the device's
 * caches. A launch that takes very long gains nothing from either, and stands alone. */
static inline double typical_seconds(double (*launch)(void *), void *subject)
{
    double warm_up = launch(subject);
    if (warm_up > 0.05)
        return warm_up;
    double seconds[15];
    size_t count = warm_up > 0.001 ? 3 : 15;
    for (size_t i = 0; i < count; i++)
        seconds[i] = launch(subject);
    qsort(seconds, count, sizeof *seconds, compare_seconds);
    return seconds[count / 2];
}

#endif
