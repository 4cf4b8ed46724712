/* The integers in vectors and structs, for the exact pass: `at.x` in an argument `int2 at`, or the
 * coordinates of a pixel. Only a variable that is never changed has known parts. They are found
 * when they are needed, from the expression that it was set to. */
#ifndef CLASSERT_INSTRUMENT_ANALYSIS_PROVER_PARTS_H
#define CLASSERT_INSTRUMENT_ANALYSIS_PROVER_PARTS_H

#include "instrument/analysis/prover/state.h"

/* Call this for each kernel, before the rest. */
void parts_begin(const struct program *program);

/* Starts a call of the prover's function. For the kernel itself, `call` is NULL. */
void parts_enter(struct prover *prover, const struct node *call);

/* For a declaration whose initialiser has just been followed. */
void parts_declare(const struct prover *prover, const struct node *declaration);

/* The integer of this type at an offset in the value of a node that has just been followed. */
uint32_t part_of(const struct prover *prover, const struct node *node, long long offset,
                 const struct type *type);

/* The offset in its vector of a swizzle such as v.y or v.s3, or -1 for one with several lanes. */
long long lane_offset(const struct node *swizzle);

#endif
