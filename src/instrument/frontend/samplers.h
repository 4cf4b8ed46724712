/* Finds where a sampler came from. A sampler cannot be assigned, so it is always a constant or one
 * of its function's parameters. */
#ifndef CLASSERT_INSTRUMENT_FRONTEND_SAMPLERS_H
#define CLASSERT_INSTRUMENT_FRONTEND_SAMPLERS_H

#include "instrument/model/tree.h"

/* Sets the `sampler` of the node for an expression of type sampler_t. */
void sampler_trace(const struct program *program, struct function *function, struct node *node,
                   CXCursor cursor);

#endif
