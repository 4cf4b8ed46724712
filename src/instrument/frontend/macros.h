/* Finds the macros whose values on the device decide what the preprocessor does. No query gives
 * those values, so the instrumenter lists the names and the runtime finds their values with a probe
 * kernel. */
#ifndef CLASSERT_INSTRUMENT_FRONTEND_MACROS_H
#define CLASSERT_INSTRUMENT_FRONTEND_MACROS_H

#include "instrument/model/arena.h"
#include "instrument/model/names.h"
#include "sites/protocol.h"

#include <stdbool.h>

struct macros {
    struct name *known;  /* the macros probed so far, each with its expansion or else NULL */
    struct name *tested; /* the macros whose values on the device matter */
    /* For each of the source's macros, the set of names in its definitions. */
    struct name *mentions;
    struct name *kept;  /* the macros that only the driver may expand */
    struct name *given; /* the macros that the build options define or undefine */
    bool changeable;    /* the same files may give another result next time */
};

void macros_start(struct macros *macros, const struct request *request);
void macros_scan(struct macros *macros, const char *source);

/* The names that matter and have not been probed yet. */
text_array macros_missing(struct macros *macros);

/* The device's expansion of a name, or NULL if it has none or has not been asked. */
const char *macros_value(const struct macros *macros, const char *name);

/* What the driver calls a program's own text in __FILE__, or UNKNOWN_FILE if that has not been
 * probed. Where it makes up a name for each program, this is the one that the probe got. */
#define UNKNOWN_FILE "<stdin>"
const char *macros_file(const struct macros *macros);

/* Directives that turn Clang's predefined macros into the device's. */
char *macros_prelude(const struct macros *macros);

/* Clang's options for the device's dialect. */
text_array macros_language(const struct macros *macros, const struct request *request);

#endif
