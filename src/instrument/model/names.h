/* A set of strings, or a map from them. An empty one is a NULL pointer. */
#ifndef CLASSERT_INSTRUMENT_MODEL_NAMES_H
#define CLASSERT_INSTRUMENT_MODEL_NAMES_H

#include <uthash.h>

struct name {
    const char *text;
    const void *value; /* NULL until the caller sets a value */
    UT_hash_handle hh;
};

/* NULL if the name is not there. */
struct name *names_find(struct name *names, const char *text);

/* Finds the name, or adds a copy of it. */
struct name *names_add(struct name **names, const char *text);

void names_remove(struct name **names, const char *text);

/* Goes in the order of adding, and so also reaches the names that are added meanwhile. */
#define EACH_NAME(item, names) \
    for (struct name * (item) = (names); (item); (item) = (item)->hh.next)

#endif
