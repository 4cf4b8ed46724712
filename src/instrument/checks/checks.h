/* The table of checks. model/check.h says what a check is. */
#ifndef CLASSERT_INSTRUMENT_CHECKS_CHECKS_H
#define CLASSERT_INSTRUMENT_CHECKS_CHECKS_H

#include "instrument/model/check.h"

/* Fills in program->active. */
void checks_choose(struct program *program);

#endif
