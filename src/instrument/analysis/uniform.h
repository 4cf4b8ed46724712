/* Finds the expressions that are uniform: the same in all the work-items of a work-group, or of a
 * sub-group, that evaluate them together. Where it cannot tell, an expression varies. */
#ifndef CLASSERT_INSTRUMENT_ANALYSIS_UNIFORM_H
#define CLASSERT_INSTRUMENT_ANALYSIS_UNIFORM_H

#include "instrument/model/tree.h"

void uniform_trace(const struct program *program);
void uniform_trace_sub_groups(const struct program *program);

/* In any call of the function. Each needs its trace. */
bool varies(const struct function *function, const struct node *node);
bool varies_in_sub_group(const struct function *function, const struct node *node);

#endif
