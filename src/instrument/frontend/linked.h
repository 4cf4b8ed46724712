/* A program that is linked from several units is instrumented as a whole, but its units stay apart.
 * Their texts are put end to end, each under `#if CLASSERT_UNIT == n`. libclang parses that once
 * for each unit, and so does the driver. So an offset means one place in the whole program, and yet
 * each unit keeps its own static names, types, pragmas and options. */
#ifndef CLASSERT_INSTRUMENT_FRONTEND_LINKED_H
#define CLASSERT_INSTRUMENT_FRONTEND_LINKED_H

#include "sites/protocol.h"

#include <clang-c/Index.h>

const struct preprocessed *linked_join(const struct request *request);

/* Notes a declaration at program scope, if it defines something that other units can use. */
void linked_offer(CXCursor declaration);

/* The definition of a function or variable: its own unit's, or else another's, or a null cursor. */
CXCursor linked_definition(CXCursor declaration);

#endif
