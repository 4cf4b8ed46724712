/* Turns the output of `clang -E -dD -dI` into a unit's text and lines. */
#ifndef CLASSERT_INSTRUMENT_FRONTEND_EXPANDED_H
#define CLASSERT_INSTRUMENT_FRONTEND_EXPANDED_H

#include "instrument/model/names.h"
#include "sites/protocol.h"

/* Clang finds a program's embedded headers in this folder, which exists only in its memory. */
#define EMBEDDED_FOLDER "/classert-embedded/"

/* Sets the unit's text, names and lines. Adds to `entered` the path of each file that was included,
 * and to `searched` each name that had to be looked for along the include path. */
void expanded_read(const char *output, struct preprocessed *unit, struct name **entered,
                   struct name **searched);

#endif
