/* The second step: libclang parses the unit. */
#ifndef CLASSERT_INSTRUMENT_FRONTEND_PARSE_H
#define CLASSERT_INSTRUMENT_FRONTEND_PARSE_H

#include "instrument/model/tree.h"

/* Fills in the program's declarations, functions and kernels, without their bodies. */
void parse(struct program *program);

/* The user's function or variable that a cursor refers to. Built-ins and the header's own functions
 * give NULL. A variable that is new belongs to `function`, unless it outlives a call. */
struct function *parse_function(CXCursor reference);
struct variable *parse_variable(struct function *function, CXCursor declaration);

/* The cursor's children, each a CXCursor. */
struct list children_of(CXCursor cursor);

#endif
