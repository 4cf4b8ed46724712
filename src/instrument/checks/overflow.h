/* What the two halves of the overflow check share: overflow.c has integer arithmetic, and
 * conversion.c has conversions from floating point. */
#ifndef CLASSERT_INSTRUMENT_CHECKS_OVERFLOW_H
#define CLASSERT_INSTRUMENT_CHECKS_OVERFLOW_H

#include "instrument/model/guard.h"

/* Adds the guard's site. Its reports start with the headline, and list the values. */
void overflow_describe(struct program *program, struct guard *guard, const char *headline,
                       const struct list *values);

#endif
