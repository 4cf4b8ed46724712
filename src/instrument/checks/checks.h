/* The table of checks. model/check.h says what a check is. */
#ifndef CLASSERT_INSTRUMENT_CHECKS_CHECKS_H
#define CLASSERT_INSTRUMENT_CHECKS_CHECKS_H

#include "instrument/writer/writer.h"

extern const struct check assertion_check, print_check, footprint_check, bounds_check, image_check,
    division_check, nan_check, overflow_check, conversion_check, loop_check, event_check;

typedef void finder(struct program *program, struct function *function, struct node *node);
finder find_image_footprint;

/* Fills in program->active. */
void checks_choose(struct program *program);

#endif
