/* Reads that cannot make a race matter. */
#ifndef CLASSERT_INSTRUMENT_CHECKS_RACE_UNUSED_H
#define CLASSERT_INSTRUMENT_CHECKS_RACE_UNUSED_H

#include "instrument/checks/memory/access.h"

/* A bit for each byte of a read whose value the program goes on to use. It has all for a read of
 * over 64 bytes. */
uint64_t used_bytes(const struct program *program, const struct function *function,
                    const struct access *access);

/* Whether a read only decides whether to make an atomic call on the same place, as in
 * `if (v > *most) atomic_max(most, v)`. An old value then costs no more than a needless call. */
bool only_decides_atomic(const struct program *program, const struct function *function,
                         const struct access *access);

#endif
