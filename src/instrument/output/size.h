/* Estimates how many guards a driver's compiler will meet in one function, once it has inlined the
 * calls and unrolled the loops that ask for it. Some compilers are far from linear in that. */
#ifndef CLASSERT_INSTRUMENT_OUTPUT_SIZE_H
#define CLASSERT_INSTRUMENT_OUTPUT_SIZE_H

#include "instrument/model/tree.h"

/* The most in any of the program's kernels. */
int size_in_guards(const struct program *program);

#endif
