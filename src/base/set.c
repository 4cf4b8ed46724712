#include "base/set.h"

struct set *set_find(struct set *set, const char *key)
{
    struct set *member;
    HASH_FIND_STR(set, key, member);
    return member;
}

struct set *set_add(struct set **set, const char *key)
{
    struct set *member = set_find(*set, key);
    if (member || !(member = calloc(1, sizeof *member + strlen(key) + 1)))
        return member;
    strcpy(member->key, key);
    HASH_ADD_STR(*set, key, member);
    if (HASH_ADDED(member))
        return member;
    free(member);
    return NULL;
}

void set_free(struct set **set)
{
    struct set *member = *set;
    HASH_CLEAR(hh, *set);
    for (struct set *following; member; member = following) {
        following = member->hh.next;
        free(member);
    }
}
