/* OpenCL C's integer operators and built-ins, as terms. */
#ifndef CLASSERT_INSTRUMENT_ANALYSIS_PROVER_ARITHMETIC_H
#define CLASSERT_INSTRUMENT_ANALYSIS_PROVER_ARITHMETIC_H

#include "instrument/analysis/prover/terms.h"

/* `op` is a binary operator, with or without its "=". The result has the type `type`, to which the
 * operands were converted. */
uint32_t arithmetic(const char *op, uint32_t a, uint32_t b, int type);

uint32_t converted(uint32_t term, const struct type *type);

/* The new value of an integer of type `target` after `op` with an operand of type `other`. */
uint32_t updated(const char *op, uint32_t before, const struct type *target, uint32_t operand,
                 const struct type *other);

/* A built-in whose arguments have their values. Only the exact pass knows the sizes of images. */
struct value builtin_value(const struct node *call, bool is_exact);

#endif
