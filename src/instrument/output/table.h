/* The parts of the site table that describe kernels and functions, and the count of accesses. Sites
 * and objects are added by the checks, and guards and terms by the prover. */
#ifndef CLASSERT_INSTRUMENT_OUTPUT_TABLE_H
#define CLASSERT_INSTRUMENT_OUTPUT_TABLE_H

#include "instrument/model/tree.h"

/* Gives each kernel its entry. This comes before the prover, which adds to them. */
void table_add_kernels(struct program *program);

/* Fills in the rest, once it is known which guards stay and which functions take a context. */
void table_finish(struct program *program, long long argument_room);

#endif
