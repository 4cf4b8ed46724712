#include "sites/kinds.h"

#include <string.h>

const struct kind_row kinds[KIND_COUNT] = {
    [KIND_ASSERT] = {"assert", true, true, "assertion failed: "},
    [KIND_BOUNDS] = {"bounds", true, true, ""},
    [KIND_ACCESS] = {"access", true, true, ""},
    [KIND_DIVISION] = {"division", true, true, ""},
    [KIND_NAN] = {"nan", true, false, ""},
    [KIND_API] = {"api", true, true, ""},
    [KIND_PRINT] = {"print", false, false, ""},
    [KIND_UNCHECKED] = {"unchecked", false, false, "unchecked: "},
};

enum kind kind_named(const char *name)
{
    enum kind kind = 0;
    while (kind < KIND_COUNT && strcmp(kinds[kind].name, name) != 0)
        kind++;
    return kind;
}
