/* The checks. Each looks at one node, and adds a guard to it if it cares. */
#ifndef CLASSERT_INSTRUMENT_CHECKS_CHECKS_H
#define CLASSERT_INSTRUMENT_CHECKS_CHECKS_H

#include "instrument/writer/writer.h"

typedef void finder(struct program *program, struct function *function, struct node *node);

finder find_assertion, find_print, find_memory_access, find_image_access, find_division, find_nan,
    find_overflow, find_conversion, find_image_footprint, find_loop, find_hang;

#endif
