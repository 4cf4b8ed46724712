/* Runs libclang. Drivers take more than the dialect that their macros announce, so where Clang
 * rejects a source in that one, wider ones are tried. */
#ifndef CLASSERT_INSTRUMENT_FRONTEND_DIALECT_H
#define CLASSERT_INSTRUMENT_FRONTEND_DIALECT_H

#include "instrument/model/unit.h"

#include <clang-c/Index.h>
#include <stdbool.h>

/* Says whether the dialect that took the source has the generic address space. Gives up if none
 * did. */
CXTranslationUnit dialect_parse(const struct unit *unit, text_array language, bool *generic);

/* Why no dialect takes the source, or NULL if one does. */
const char *dialect_error(const struct unit *unit, text_array language);

/* The location's offset in the unit's text. */
unsigned offset_of(CXSourceLocation location);

#endif
