#include "sites/kinds.h"

#include <string.h>

const struct kind_row kinds[KIND_COUNT] = {
    [KIND_ASSERT] = {"assert", ON_BY_DEFAULT, "assertion failed: "},
    [KIND_BOUNDS] = {"bounds", ON_BY_DEFAULT, ""},
    [KIND_ACCESS] = {"access", ON_BY_DEFAULT, ""},
    [KIND_DIVISION] = {"division", ON_BY_DEFAULT, ""},
    [KIND_BARRIER] = {"barrier", ON_BY_DEFAULT, ""},
    [KIND_NAN] = {"nan", IN_ALL, ""},
    [KIND_UNINIT] = {"uninit", IN_ALL, ""},
    [KIND_OVERFLOW] = {"overflow", IN_ALL, ""},
    [KIND_RACE] = {"race", IN_ALL, ""},
    [KIND_API] = {"api", ON_BY_DEFAULT, ""},
    [KIND_HAZARD] = {"hazard", ON_BY_DEFAULT, ""},
    [KIND_LEAK] = {"leak", BY_NAME, ""},
    [KIND_PRINT] = {"print", NO_FAULT, ""},
    [KIND_UNCHECKED] = {"unchecked", NO_FAULT, "unchecked: "},
    [KIND_VERIFY] = {"verify", BY_OWN_OPTION, ""},
    [KIND_HANG] = {"hang", BY_OWN_OPTION, "hang: "},
};

enum kind kind_named(const char *name)
{
    enum kind kind = 0;
    while (kind < KIND_COUNT && strcmp(kinds[kind].name, name) != 0)
        kind++;
    return kind;
}

unsigned kinds_with(enum kind_status status)
{
    unsigned mask = 0;
    for (enum kind kind = 0; kind < KIND_COUNT; kind++)
        if (kinds[kind].status == status)
            mask |= kind_bit(kind);
    return mask;
}
