/* The pieces of files that are found in one program, and what they say about its lines. */
#ifndef CLASSERT_SOURCES_MATCHES_H
#define CLASSERT_SOURCES_MATCHES_H

#include "base/pool.h"
#include "sources/pieces.h"

/* Set `program` with piece_of, and zero the rest. */
struct matches {
    struct piece program;
    struct match *found;
    struct pool pool;
};

/* `is_near` says that the host's own code in this file made the program. */
void matches_add_file(struct matches *matches, const char *path, const char *text, bool is_near);

/* The file that a line of the program is certain to have come from, or NULL. Sets *line to its
 * line there. One line of a program may be many lines of a C file; `words` that are on it, if not
 * NULL, then tell which. */
const char *matches_locate(const struct matches *matches, unsigned *line, const char *words);

void matches_free(struct matches *matches);

#endif
