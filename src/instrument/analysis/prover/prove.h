/* Proves guards needless, for every launch or by a term that a launch can evaluate. */
#ifndef CLASSERT_INSTRUMENT_ANALYSIS_PROVER_PROVE_H
#define CLASSERT_INSTRUMENT_ANALYSIS_PROVER_PROVE_H

#include "instrument/model/tree.h"

/* Sets each guard's `proved` and `proof`, and the guards and terms of each kernel's entry. */
void prove(struct program *program);

#endif
