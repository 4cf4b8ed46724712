#include "sites/kinds.h"

#include <stdio.h>
#include <string.h>

const struct kind_row kinds[KIND_COUNT] = {
    [KIND_ASSERT] = {"assert", ON_BY_DEFAULT, "assertion failed: ", "Failed assertion",
                     "The condition of an assertion in a kernel was false."},
    [KIND_BOUNDS] =
        {"bounds", ON_BY_DEFAULT, "", "Access out of bounds",
         "A kernel read or wrote outside the object that its pointer came from, through "
         "NULL, or at a misaligned address; or a transfer ran past an allocation or a mapped "
         "region.",
         CHANGES_COURSE},
    [KIND_ACCESS] = {"access", ON_BY_DEFAULT, "", "Access that a buffer's flags forbid",
                     "A kernel wrote to a read-only buffer, or read a write-only one.",
                     .fallback_step = 6},
    [KIND_DIVISION] = {"division", ON_BY_DEFAULT, "", "Undefined integer division",
                       "A kernel divided an integer by zero, or the least value by -1.",
                       CHANGES_COURSE, .fallback_step = 6},
    [KIND_BARRIER] =
        {"barrier", ON_BY_DEFAULT, "", "Divergent barrier",
         "Only part of a work-group or sub-group reached a barrier, or another function that all "
         "of it must call together with the same arguments.",
         CHANGES_COURSE | KNOWN_BY_PAIR, .fallback_step = 5},
    [KIND_FORMAT] =
        {"format", ON_BY_DEFAULT, "wrong printf format: ", "Wrong printf format",
         "A kernel that was launched has a printf whose format does not match its arguments."},
    [KIND_NAN] = {"nan", IN_ALL, "", "NaN or infinity",
                  "An operation made NaN or infinity out of finite operands, and that was used.",
                  .fallback_step = 4},
    [KIND_UNINIT] = {"uninit", IN_ALL, "", "Use of an unwritten value",
                     "A value that nothing wrote decided a branch or an address, or was stored in "
                     "a buffer or an image.",
                     .fallback_step = 1},
    [KIND_OVERFLOW] = {"overflow", IN_ALL, "", "Integer overflow",
                       "A signed integer overflowed, a factor was too wide for mul24 or mad24, or "
                       "a floating-point value did not fit the integer that it was converted to.",
                       .fallback_step = 4},
    [KIND_RACE] = {"race", IN_ALL, "", "Data race",
                   "Two work-items touched the same bytes of local or global memory, one of them "
                   "writing, with nothing to order them.",
                   NEEDS_ALIASES | KNOWN_BY_PAIR | PLACES_SWAP, .fallback_step = 2},
    [KIND_API] = {"api", ON_BY_DEFAULT, "", "Wrong use of the OpenCL API",
                  "A kernel's argument was wrong or never set, a launch's sizes were refused or do "
                  "not suit its kernel, the driver killed a queue, or an "
                  "object was used after its last release.",
                  NEEDS_NO_SOURCE},
    [KIND_HAZARD] = {"hazard", ON_BY_DEFAULT, "", "Missing wait on the host",
                     "Nothing orders two commands that touch the same bytes, a command used mapped "
                     "bytes, or the host changed borrowed memory or the source of a write that may "
                     "still be running."},
    [KIND_LEAK] = {"leak", BY_NAME, "", "Leaked OpenCL object",
                   "The host made an object and never released it.", NEEDS_NO_SOURCE},
    [KIND_PRINT] = {"print", NO_FAULT, "", "Printed line", "A kernel called PRINT."},
    [KIND_UNCHECKED] = {"unchecked", NO_FAULT, "unchecked: ", "Code that was not checked",
                        "Something ran without some or all of its checks, so it may have faults "
                        "that were not reported."},
    [KIND_VERIFY] = {"verify", BY_OWN_OPTION, "", "Checks changed a result",
                     "A checked kernel that had no fault left other bytes than the original."},
    [KIND_HANG] = {"hang", BY_OWN_OPTION, "hang: ", "Hung kernel",
                   "A launch was still running when the time of --timeout had passed.",
                   SET_BY_TIMEOUT | NEEDS_NO_SOURCE, .fallback_step = 4},
    [KIND_TRACE] = {"trace", NO_FAULT, "", "Step of a trace", "A traced work-item ran a statement.",
                    .fallback_step = 3},
    [KIND_DIFFERS] = {"differs", BY_OWN_OPTION, "", "Two runs of a launch differ",
                      "A launch left other results than it does on the same input in the reference "
                      "of --compare, or cannot run there."},
    [KIND_ROUNDING] = {"rounding", NO_FAULT, "", "Other rounding",
                       "A twin moved the last bits of its results, for --compare. Nothing is "
                       "reported with this kind.",
                       .fallback_step = 3},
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

unsigned kinds_to_choose(void)
{
    return kinds_with(ON_BY_DEFAULT) | kinds_with(IN_ALL) | kinds_with(BY_NAME);
}

unsigned kinds_that(enum kind_trait trait)
{
    unsigned mask = 0;
    for (enum kind kind = 0; kind < KIND_COUNT; kind++)
        if (kinds[kind].traits & trait)
            mask |= kind_bit(kind);
    return mask;
}

unsigned kinds_fewer(unsigned checks)
{
    unsigned left = checks;
    for (unsigned step = 1; left == checks && step <= KIND_COUNT; step++)
        for (enum kind kind = 0; kind < KIND_COUNT; kind++)
            if (kinds[kind].fallback_step == step)
                left &= ~kind_bit(kind);
    return left;
}

struct kinds_text kinds_text(unsigned mask)
{
    struct kinds_text list = {""};
    for (enum kind kind = 0; kind < KIND_COUNT; kind++) {
        size_t used = strlen(list.text);
        if (mask & kind_bit(kind))
            snprintf(list.text + used, sizeof list.text - used, "%s%s", used ? ", " : "",
                     kinds[kind].name);
    }
    return list;
}
