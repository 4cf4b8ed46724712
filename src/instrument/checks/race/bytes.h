/* Which bytes of a value a store is really about. */
#ifndef CLASSERT_INSTRUMENT_CHECKS_RACE_BYTES_H
#define CLASSERT_INSTRUMENT_CHECKS_RACE_BYTES_H

#include "instrument/model/tree.h"

/* A bit for each of a type's first 64 bytes that is part of its value, and no padding. All bits are
 * set only if it has no padding anywhere. */
uint64_t meaningful_bytes(const struct type *type);

#endif
