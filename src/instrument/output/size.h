/* Estimates how large a twin is to a driver's compiler. */
#ifndef CLASSERT_INSTRUMENT_OUTPUT_SIZE_H
#define CLASSERT_INSTRUMENT_OUTPUT_SIZE_H

#include "instrument/model/tree.h"

/* Gives each kernel's entry its `size`. */
void sizes_estimate(const struct program *program);

#endif
