/* Builds the tree of one function's body from libclang's cursors. */
#ifndef CLASSERT_INSTRUMENT_FRONTEND_BODY_H
#define CLASSERT_INSTRUMENT_FRONTEND_BODY_H

#include "instrument/model/tree.h"

void body_build(struct program *program, struct function *function);

#endif
