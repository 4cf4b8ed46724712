/* Finds the expressions that are uniform: the same in all the work-items of a group that evaluate
 * them together. Where it cannot tell, an expression varies. */
#ifndef CLASSERT_INSTRUMENT_ANALYSIS_UNIFORM_H
#define CLASSERT_INSTRUMENT_ANALYSIS_UNIFORM_H

#include "instrument/model/tree.h"

void uniform_trace(const struct program *program);

/* In any call of the function. */
bool varies(const struct function *function, const struct node *node);

#endif
