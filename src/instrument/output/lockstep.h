/* Keeps a warp's lanes together on NVIDIA, for kernels that count on lockstep.
 *
 * Lanes that skip a branch wait at its end for those that took it. NVIDIA lets them go, for good,
 * as soon as the others come to what may be a spin lock. It takes the atomics and volatile reads in
 * our functions for that. So where lanes may part, the twin notes which came, and has them meet
 * again:
 *
 *   { PART; if (own) { guarded code } MEET; }
 *
 * A jump out of there waits for the other lanes too:
 *
 *   { way = none; PART; if (own) { ... way = 1; goto end; ... } end: MEET; if (way == 1) break; }
 *
 * The marks are left out around what could itself wait for another lane, such as a spin lock, and
 * around what a goto leads into. Lanes that return a value meet after the call. OpenCL/lanes.cl
 * defines the marks, as nothing for other drivers. */
#ifndef CLASSERT_INSTRUMENT_OUTPUT_LOCKSTEP_H
#define CLASSERT_INSTRUMENT_OUTPUT_LOCKSTEP_H

#include "instrument/output/joins.h"

/* Returns the text that goes around each node, by its number. */
const struct join *lockstep_find(const struct program *program);

#endif
