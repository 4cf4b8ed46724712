/* The part of the site table that says which bytes a kernel touches, for the hazard check. */
#ifndef CLASSERT_SITES_FOOTPRINT_H
#define CLASSERT_SITES_FOOTPRINT_H

#include "base/schema.h"

enum access_mode { NO_ACCESS, READS = 1, WRITES = 2 };

/* The bytes that a kernel may read, or may write, through one parameter. */
struct footprint_entry {
    unsigned parameter;
    enum access_mode mode;
    /* The kernel's terms for the bytes' offsets, and for the claim that those are true. Either is
     * -1 if there is none. */
    int bytes, given;
};

/* What a kernel's work-items do to memory, in more detail than its footprints give. */
struct reach_entry {
    bool order_matters; /* its results may depend on the order in which its atomics run */
};

extern const struct schema footprint_schema, reach_schema;

#endif
