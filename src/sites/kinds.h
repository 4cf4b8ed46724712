/* The kinds of thing that the user is told of. Most are faults, and each of those is a check. */
#ifndef CLASSERT_SITES_KINDS_H
#define CLASSERT_SITES_KINDS_H

#include <stdbool.h>

enum kind {
    KIND_ASSERT,
    KIND_BOUNDS,
    KIND_ACCESS,
    KIND_DIVISION,
    KIND_NAN,
    KIND_API,
    KIND_PRINT,
    KIND_UNCHECKED,
    KIND_COUNT,
    KIND_NONE = KIND_COUNT
};

struct kind_row {
    const char *name;
    bool is_check; /* it can be chosen with --checks, and its records are faults */
    bool by_default;
    const char *heading; /* stands before the message in a report's first line */
};

extern const struct kind_row kinds[KIND_COUNT];

/* Returns KIND_NONE for an unknown name. */
enum kind kind_named(const char *name);

/* Sets of kinds are bit masks. */
static inline unsigned kind_bit(enum kind kind)
{
    return 1U << kind;
}

#endif
