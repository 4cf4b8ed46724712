/* Code around the values whose marks are wanted, and around declarations. */
#ifndef CLASSERT_INSTRUMENT_CHECKS_UNINIT_USES_H
#define CLASSERT_INSTRUMENT_CHECKS_UNINIT_USES_H

#include "instrument/model/check.h"

wrapper put_with_use, put_loop_with_cells;

/* The code for companions writes an assignment to a pointer itself, so that one gets its marks
 * before. */
bool sets_companion(const struct node *node);

#endif
