/* Which operations use a floating-point value, other than by storing it. A use is the
 * words for the report, and is NULL where a value that is not finite is no fault. */
#ifndef CLASSERT_INSTRUMENT_CHECKS_NAN_USES_H
#define CLASSERT_INSTRUMENT_CHECKS_NAN_USES_H

#include "instrument/model/tree.h"

/* Without the signs, conversions and parentheses around it. */
const struct node *bare_value(const struct node *node);

/* For an operand of a node that has no floating-point result made from it. */
const char *use_of(const struct program *program, const struct node *value);

/* An infinity that comes back to a finite value is usually at its right limit, as in
 * 1 / (1 + exp(x)). But where a sum of squares has overflowed, scaling by it gives a wrong zero. */
const char *use_as_last_operand(const struct node *operation);

#endif
