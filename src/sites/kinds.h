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
    KIND_FORMAT,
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
    KIND_TRACE,
    KIND_DIFFERS,
    KIND_ROUNDING,
    KIND_COUNT,
    KIND_NONE = KIND_COUNT
};

enum kind_status {
    NO_FAULT,
    ON_BY_DEFAULT, /* on unless --checks leaves the kind out */
    IN_ALL,        /* on if --checks names the kind, or says `all` */
    BY_NAME,       /* on only if --checks names the kind */
    BY_OWN_OPTION, /* turned on by an option other than --checks */
};

/* What code outside a check has to know of it. */
enum kind_trait {
    SET_BY_TIMEOUT = 1 << 0,  /* the check is on if --timeout gives a limit */
    NEEDS_NO_SOURCE = 1 << 1, /* the check does some of its work without the kernel's source */
    NEEDS_ALIASES = 1 << 2,   /* the check must know which of a launch's arguments overlap */
    CHANGES_COURSE = 1 << 3,  /* a failure changes the kernel's course, so a loop may not end */
    KNOWN_BY_PAIR = 1 << 4, /* a fault's two places tell it from others, and its object does not */
    PLACES_SWAP = 1 << 5,   /* the device may record a fault's two places in either order */
};

struct kind_row {
    const char *name;
    enum kind_status status;
    const char *heading;             /* stands before the message in a report's first line */
    const char *title, *description; /* for a reader who has not seen the manual, as in SARIF */
    unsigned traits;

    /* A kernel that cannot have all its checks gives up those of step 1 first, then those of step
     * 2, and so on. A check of step 0 is never given up. */
    unsigned fallback_step;
};

extern const struct kind_row kinds[KIND_COUNT];

/* Returns KIND_NONE for an unknown name. */
enum kind kind_named(const char *name);

/* The kinds that have this status, as a mask. */
unsigned kinds_with(enum kind_status status);

/* The kinds that --checks can name, as a mask. */
unsigned kinds_to_choose(void);

/* The kinds that have this trait, as a mask. */
unsigned kinds_that(enum kind_trait trait);

/* What is left of these checks after the next fallback step. It is the same if there is none. */
unsigned kinds_fewer(unsigned checks);

struct kinds_text {
    char text[256];
};

/* Such as "bounds, nan, leak". */
struct kinds_text kinds_text(unsigned mask);

/* Sets of kinds are bit masks. */
static inline unsigned kind_bit(enum kind kind)
{
    return 1U << kind;
}

#endif
