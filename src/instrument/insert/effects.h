/* An inserted expression must leave the kernel's results as they were. */
#ifndef CLASSERT_INSTRUMENT_INSERT_EFFECTS_H
#define CLASSERT_INSTRUMENT_INSERT_EFFECTS_H

#include "instrument/model/tree.h"

/* Describes a side effect that the expression may have, or returns NULL. A function that it calls
 * may change its own variables. */
const char *effect_of(struct program *program, const struct node *expression);

#endif
