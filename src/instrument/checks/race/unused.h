/* Which bytes of a read the program goes on to use. Only those can race, so
 *
 *   float4 d = places[j] - places[i];   places[i].w = length(d.xyz);
 *
 * has no race. A use is followed backwards through lanes, members, arithmetic, calls, and private
 * and local variables. The elements of an array count as one. */
#ifndef CLASSERT_INSTRUMENT_CHECKS_RACE_UNUSED_H
#define CLASSERT_INSTRUMENT_CHECKS_RACE_UNUSED_H

#include "instrument/checks/memory/access.h"

enum { MOST_BYTES_FOLLOWED = 256 };

/* A bit for each byte of a value. For a pointer or an array, they are the bytes of an element. */
struct bytes {
    uint64_t bits[MOST_BYTES_FOLLOWED / 64];
};

static inline bool bytes_have(const struct bytes *bytes, long long byte)
{
    return byte < MOST_BYTES_FOLLOWED && bytes->bits[byte / 64] >> byte % 64 & 1;
}

/* Returns NULL if all of the access counts. */
const struct bytes *used_bytes(const struct program *program, const struct access *access);

#endif
