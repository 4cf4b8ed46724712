/* The lines of the user's files that a page shows. A page gets handed on, so it has only those near
 * its places. */
#ifndef CLASSERT_PAGE_EXCERPTS_H
#define CLASSERT_PAGE_EXCERPTS_H

#include "base/set.h"
#include "report/journal.h"

#include <jansson.h>

/* Starts zeroed. */
struct excerpts {
    struct set *files; /* by path, each with its struct excerpt */
    struct pool pool;
};

/* Keeps the lines that are at most `reach` from the place's. Returns the number of their file, or
 * -1 if no file has the place's text. */
int excerpts_add(struct excerpts *excerpts, const struct journal_place *place, unsigned reach);

/* Returns an object for each file, with the lines by their numbers, and frees the rest. */
json_t *excerpts_finish(struct excerpts *excerpts);

#endif
