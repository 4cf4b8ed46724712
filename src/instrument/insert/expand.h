/* Expands the macros in a piece of text, as if it stood in a unit that is preprocessed already. */
#ifndef CLASSERT_INSTRUMENT_INSERT_EXPAND_H
#define CLASSERT_INSTRUMENT_INSERT_EXPAND_H

#include "sites/protocol.h"

/* `line` is the index of one of the unit's lines. Returns one line of text, or NULL with Clang's
 * error. */
const char *expand(const struct preprocessed *unit, size_t line, const char *text,
                   const char **error);

#endif
