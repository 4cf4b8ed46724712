/* A unit is one preprocessed program, with the place in the user's files of each of its lines. As
 * JSON it stands alone, so a cached binary can be checked after its headers have changed. */
#ifndef CLASSERT_INSTRUMENT_UNIT_H
#define CLASSERT_INSTRUMENT_UNIT_H

#include "instrument/arena.h"

/*   text      the preprocessed source, without line markers
 *   language  Clang's options for the device's dialect
 *   names     file names; "" is the program's own source
 *   lines     for each line of the text, an index in `names` and a line number
 *   files     [{name, text, on_disk}]: the source as the user wrote it
 * All strings but the options are packed bytes. */
struct unit {
    const json_t *json;
    char *text;
    size_t size, line_count;
    size_t *line_starts;
    struct list stretches;
};

struct unit *unit_open(const json_t *json);

/* The place of an offset in the text, as the site table has places; and as "file:line". */
json_t *unit_place(const struct unit *unit, size_t offset);
const char *unit_where(const struct unit *unit, size_t offset);

#endif
