/* A unit is one preprocessed program. This leads from an offset in its text to the user's own file
 * and line. */
#ifndef CLASSERT_INSTRUMENT_MODEL_UNIT_H
#define CLASSERT_INSTRUMENT_MODEL_UNIT_H

#include "instrument/model/arena.h"
#include "sites/protocol.h"

struct unit {
    const struct preprocessed *preprocessed;
    char *text; /* a copy, which the parser may blank words in */
    size_t size, line_count;
    size_t *line_starts;
    struct list stretches; /* of the user's files, to quote from */
};

struct unit *unit_open(const struct preprocessed *preprocessed);

struct place unit_place(const struct unit *unit, size_t offset);

/* "file:line", for a message. */
const char *unit_where(const struct unit *unit, size_t offset);

#endif
