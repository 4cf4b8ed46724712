/* Works out where each value of an initialiser list goes, by C's rules for designators and for
 * braces that are left out. */
#ifndef CLASSERT_INSTRUMENT_ANALYSIS_INITIALISERS_H
#define CLASSERT_INSTRUMENT_ANALYSIS_INITIALISERS_H

#include "instrument/model/tree.h"

struct initialised {
    struct node *value; /* a scalar, a whole struct, or a list in braces of its own */
    long long offset;   /* in bytes, from the start of what the list initialises */
};

/* Returns a struct initialised for each value of a NODE_LIST, up to the first whose place cannot be
 * told. */
struct list initialiser_parts(const struct program *program, const struct node *list);

#endif
