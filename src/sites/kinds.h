/* The kinds of thing that the user is told of. Most are faults, and each of those is a check. */
#ifndef CLASSERT_SITES_KINDS_H
#define CLASSERT_SITES_KINDS_H

#include <stdbool.h>

enum kind {
    KIND_ASSERT,
    KIND_BOUNDS,
    KIND_ACCESS,
    KIND_DIVISION,
    KIND_BARRIER,
    KIND_NAN,
    KIND_UNINIT,
    KIND_OVERFLOW,
    KIND_RACE,
    KIND_API,
    KIND_HAZARD,
    KIND_LEAK,
    KIND_PRINT,
    KIND_UNCHECKED,
    KIND_VERIFY,
    KIND_HANG,
    KIND_COUNT,
    KIND_NONE = KIND_COUNT
};

enum kind_status {
    NO_FAULT,
    ON_BY_DEFAULT, /* --checks chooses among this and the next two */
    IN_ALL,        /* it is on if it is named, or with `all` */
    BY_NAME,       /* it is on only if it is named */
    BY_OWN_OPTION, /* an option other than --checks turns it on */
};

struct kind_row {
    const char *name;
    enum kind_status status;
    const char *heading;             /* stands before the message in a report's first line */
    const char *title, *description; /* for a reader who has not seen the manual, as in SARIF */
};

extern const struct kind_row kinds[KIND_COUNT];

/* Returns KIND_NONE for an unknown name. */
enum kind kind_named(const char *name);

/* The kinds that have this status, as a mask. */
unsigned kinds_with(enum kind_status status);

/* What is left of these checks once the most demanding have been given up, for a kernel that cannot
 * have them all. It is the same if none can be. */
unsigned kinds_fewer(unsigned checks);

/* Sets of kinds are bit masks. */
static inline unsigned kind_bit(enum kind kind)
{
    return 1U << kind;
}

#endif
