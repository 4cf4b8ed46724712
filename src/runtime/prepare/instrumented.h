/* What came of instrumenting one program for one device. Twins and logs share it, and the last of
 * them frees it. */
#ifndef CLASSERT_RUNTIME_PREPARE_INSTRUMENTED_H
#define CLASSERT_RUNTIME_PREPARE_INSTRUMENTED_H

#include "base/pool.h"
#include "runtime/prepare/shapes.h"
#include "sites/protocol.h"

#include <stdatomic.h>

/* All that is needed to instrument a program again, without its files. */
struct recipe {
    const struct preprocessed *unit; /* NULL if the program could not be preprocessed */
    const char *options;             /* the host's options, for captures; NULL if unknown */
    const char *twin_options;        /* for the driver */
    bool separate;                   /* the unit is compiled by itself, and linked later */
    const char *error;               /* why the program cannot be checked, or NULL */
    /* Only in the cache of binaries; NULL unless the program was linked. */
    const char *link_options;
};

/* What launches of one kernel have shown, which may be after the host has released it. */
struct experience {
    atomic_uint_least64_t nanoseconds_lost; /* for want of a better variant */
    struct shapes shapes;
};

struct instrumented {
    atomic_uint references;
    struct recipe recipe;
    const struct site_table *table; /* NULL if the recipe has an error */
    const char *twin_source;
    unsigned checks;       /* the kinds that the twin has */
    const char *why_fewer; /* why `checks` lacks some that were asked for, or NULL */
    outcome_array insertions;
    struct experience *experiences; /* one for each kernel */
    char name[32];                  /* for reports, where the source has no #line */

    /* What the members above point into. */
    struct pool pool;
    void *documents[2]; /* from schema_read */
};

/* These take NULL too. */
struct instrumented *instrumented_hold(struct instrumented *instrumented);
void instrumented_drop(struct instrumented *instrumented);

#endif
