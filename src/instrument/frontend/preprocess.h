/* The first step: preprocess a program as its device would. */
#ifndef CLASSERT_INSTRUMENT_FRONTEND_PREPROCESS_H
#define CLASSERT_INSTRUMENT_FRONTEND_PREPROCESS_H

#include "sites/protocol.h"

/* Sets the answer's `missing_macros`, or else its `unit`, `absent` and `changeable`. */
void preprocess(const struct request *request, struct answer *answer);

#endif
