/* Gives cells to variables and shadows to kernels' parameters, and passes marks between functions.
 */
#ifndef CLASSERT_INSTRUMENT_CHECKS_UNINIT_FRAMES_H
#define CLASSERT_INSTRUMENT_CHECKS_UNINIT_FRAMES_H

#include "instrument/model/tree.h"

/* Numbers the variables that have cells, and tells the runtime what each kernel needs. The sites of
 * the reads that can make a mark are `reads` in a row. */
void frames_describe(struct program *program, int first_read, int reads);

bool returns_marks(const struct function *function);

#endif
