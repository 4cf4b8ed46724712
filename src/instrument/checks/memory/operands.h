/* The variables that an index is computed from, such as y, width and x in a[y * width + x]. Their
 * values go into the record of an access that is out of bounds. */
#ifndef CLASSERT_INSTRUMENT_CHECKS_MEMORY_OPERANDS_H
#define CLASSERT_INSTRUMENT_CHECKS_MEMORY_OPERANDS_H

#include "instrument/checks/memory/access.h"

/* Adds the variables to the touch's site of the kind bounds. */
void operands_describe(const struct program *program, const struct access *access,
                       const struct touch *touch, struct site *site);

/* "", or " || CALL" to follow the touch's test. The call records them, and gives 0. */
const char *operands_call(struct writer *writer, const struct access *access,
                          const struct touch *touch, const char *site);

#endif
