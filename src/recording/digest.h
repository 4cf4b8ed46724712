/* What a recording has of every result, also where it keeps no data. */
#ifndef CLASSERT_RECORDING_DIGEST_H
#define CLASSERT_RECORDING_DIGEST_H

#include <stddef.h>
#include <stdint.h>

struct digest {
    uint64_t hash;
    double mean, rms; /* only of a buffer that is all floats or all doubles; else 0 */
};

/* `real_size` is the size of such a buffer's numbers, or 0. */
struct digest digest_of(const unsigned char *bytes, size_t size, unsigned real_size);

/* An error, as data/differences.h measures them, that some number of the two buffers surely has.
 * It is 0 if the digests prove none. */
double digest_least_error(const struct digest *a, const struct digest *b);

#endif
