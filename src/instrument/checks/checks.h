/* The checks. Each looks at one node, and adds a guard to it if it cares. */
#ifndef CLASSERT_INSTRUMENT_CHECKS_CHECKS_H
#define CLASSERT_INSTRUMENT_CHECKS_CHECKS_H

#include "instrument/guard.h"

typedef void finder(struct program *program, struct function *function, struct node *node);

finder find_assertion, find_print, find_access, find_memory_builtin, find_async_copy,
    find_image_access, find_division, find_nan, find_loop;

/* Writes `a = b` for large structs, with the guards of both sides. Returns false for other nodes.
 */
bool write_large_copy(struct writer *writer, struct node *node);

#endif
