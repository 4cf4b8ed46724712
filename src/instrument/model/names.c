#include "instrument/model/names.h"

#include "instrument/model/arena.h"

struct name *names_find(struct name *names, const char *text)
{
    struct name *name;
    HASH_FIND_STR(names, text, name);
    return name;
}

struct name *names_add(struct name **names, const char *text)
{
    struct name *name = names_find(*names, text);
    if (!name) {
        name = arena_new(sizeof *name);
        name->text = arena_copy(text, strlen(text));
        HASH_ADD_KEYPTR(hh, *names, name->text, strlen(text), name);
    }
    return name;
}

void names_remove(struct name **names, const char *text)
{
    struct name *name = names_find(*names, text);
    if (name)
        HASH_DEL(*names, name);
}
