/* What came of instrumenting one program for one device. Twins and logs share it, and the last of
 * them frees it. */
#ifndef CLASSERT_RUNTIME_PREPARE_INSTRUMENTED_H
#define CLASSERT_RUNTIME_PREPARE_INSTRUMENTED_H

#include "base/pool.h"
#include "sites/protocol.h"

#include <stdatomic.h>

/* All that is needed to instrument a program again, without its files. */
struct recipe {
    const struct preprocessed *unit; /* NULL if it could not be preprocessed */
    const char *options;             /* the host's, for captures; NULL if they are unknown */
    const char *twin_options;        /* for the driver */
    bool separate;                   /* it is compiled by itself, and linked later */
    const char *error;               /* why it cannot be checked, or NULL */
    const char *link_options;        /* only in the cache of binaries; NULL unless it was linked */
};

struct instrumented {
    atomic_uint references;
    struct recipe recipe;
    const struct site_table *table; /* NULL if the recipe has an error */
    const char *twin_source;
    unsigned checks;       /* the kinds that it has */
    const char *why_fewer; /* why those are not all that were asked for, or NULL */
    atomic_uint_least64_t
        *nanoseconds_lost; /* for each kernel's plan; a running launch adds to it */
    char name[32];         /* for reports, where the source has no #line */

    /* What the members above point into. */
    struct pool pool;
    void *documents[2]; /* from schema_read */
};

/* These take NULL too. */
struct instrumented *instrumented_hold(struct instrumented *instrumented);
void instrumented_drop(struct instrumented *instrumented);

#endif
