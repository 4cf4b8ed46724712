#include "recording/digest.h"

#include "OpenCL/recording/hash.h"

#include <math.h>
#include <stdbool.h>
#include <string.h>

static uint64_t term(uint64_t word, size_t index)
{
    const uint64_t placed = word + CLASSERT_HASH_STEP * (index + 1);
    const uint64_t mixed = CLASSERT_HASH_MIX(placed);
    return CLASSERT_HASH_MIX(mixed);
}

static double real_at(const unsigned char *bytes, unsigned size)
{
    float single;
    double wide;
    if (size == sizeof single)
        return *(float *)memcpy(&single, bytes, sizeof single);
    return *(double *)memcpy(&wide, bytes, sizeof wide);
}

struct digest digest_of(const unsigned char *bytes, size_t size, unsigned real_size)
{
    struct digest digest = {0};
    uint64_t word, last = 0;
    const size_t words = size / sizeof word, count = real_size ? size / real_size : 0;
    for (size_t i = 0; i < words; i++) {
        memcpy(&word, bytes + i * sizeof word, sizeof word);
        digest.hash += term(word, i);
    }
    memcpy(&last, bytes + words * sizeof word, size % sizeof word);
    digest.hash += size % sizeof word ? term(last, words) : 0;
    double sum = 0, squares = 0;
    for (size_t i = 0; i < count; i++) {
        const double value = real_at(bytes + i * real_size, real_size);
        sum += value;
        squares += value * value;
    }
    digest.mean = count ? sum / (double)count : 0;
    digest.rms = count ? sqrt(squares / (double)count) : 0;
    return digest;
}

/* If no number is off by more than E times the larger of itself and the root mean square, then
 * neither the mean nor the root mean square is off by more than 2 E times the latter. */
double digest_least_error(const struct digest *a, const struct digest *b)
{
    /* A device adds up floats, which hold only such squares, and a line has only so many digits. */
    const double least = 1e-12, most = 1e12, own_error = 2e-5;
    const bool a_fits = a->rms <= most, b_fits = b->rms <= most;
    if (!a_fits || !b_fits)
        return (a_fits && !isfinite(b->rms)) || (b_fits && !isfinite(a->rms)) ? INFINITY : 0;
    const double size = fmax(a->rms, b->rms);
    const double apart = fmax(fabs(a->mean - b->mean), fabs(a->rms - b->rms));
    return size < least ? 0 : fmax(apart / size / 2 - own_error, 0);
}
