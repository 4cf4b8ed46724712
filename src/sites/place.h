/* A line of the user's source. */
#ifndef CLASSERT_SITES_PLACE_H
#define CLASSERT_SITES_PLACE_H

#include "base/schema.h"

struct place {
    const char *file; /* "" in a program's own text, before any #line names a file */
    unsigned line;
    const char *source; /* the line's text, or "" if not known */
};

extern const struct schema source_place_schema;

#endif
