/* A set of strings in which each string can carry a number or a pointer. */
#ifndef CLASSERT_BASE_SET_H
#define CLASSERT_BASE_SET_H

#include "base/map.h"

/* One member. A pointer to the first, or NULL, stands for the whole set. */
struct set {
    union {
        size_t number;
        void *pointer;
    };
    UT_hash_handle hh;
    char key[];
};

struct set *set_find(struct set *set, const char *key);

/* Returns the member, which is zeroed if it is new; or NULL for lack of memory. */
struct set *set_add(struct set **set, const char *key);

void set_free(struct set **set);

#endif
