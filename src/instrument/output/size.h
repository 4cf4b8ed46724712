/* Estimates how large a twin is to a driver's compiler. */
#ifndef CLASSERT_INSTRUMENT_OUTPUT_SIZE_H
#define CLASSERT_INSTRUMENT_OUTPUT_SIZE_H

#include "instrument/model/tree.h"

/* Whether the code that a trace adds counts too. */
enum steps { WITHOUT_STEPS, WITH_STEPS };

/* Gives each kernel's entry its `size`. */
void sizes_estimate(const struct program *program);

/* Whether the node is a pragma and its loop, which would unroll into more guards than a driver
 * builds in seconds, and which gives the same results if it is not unrolled. */
bool unrolls_too_far(const struct program *program, const struct node *node, enum steps steps);

#endif
