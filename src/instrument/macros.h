/* The names whose definitions on the device decide what the preprocessor does. No query gives them,
 * so the instrumenter lists the names and the runtime finds their values with a probe kernel. */
#ifndef CLASSERT_INSTRUMENT_MACROS_H
#define CLASSERT_INSTRUMENT_MACROS_H

#include "instrument/arena.h"

#include <stdbool.h>

struct macros {
    const json_t *known; /* name: its packed expansion, or null if the device lacks it */
    json_t *tested;      /* a set of names */
    json_t *mentions;    /* macro: the set of names in its definitions */
    json_t *kept;        /* names that only the driver may expand */
    json_t *given;       /* names that the build options settle */
    bool changeable;     /* the same files may give another result next time */
};

void macros_start(struct macros *macros, const json_t *known, const json_t *extensions);
void macros_scan(struct macros *macros, const char *source);

/* The names that matter and are not known yet. */
json_t *macros_missing(struct macros *macros);

/* Directives that turn Clang's predefined macros into the device's. */
char *macros_prelude(const struct macros *macros);

/* Clang's options for the device's dialect. */
json_t *macros_language(const struct macros *macros, const json_t *extensions, int address_bits);

/* The length of the identifier or number at `text`. */
size_t word_length(const char *text);

/* Steps over one character, or over a comment, literal or escaped line end. */
const char *source_skip(const char *at);

#endif
