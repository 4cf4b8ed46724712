/* Describes one of the host's launches for a reference worker. */
#ifndef CLASSERT_RUNTIME_REFERENCE_ORDERS_H
#define CLASSERT_RUNTIME_REFERENCE_ORDERS_H

#include "reference/protocol.h"
#include "runtime/replay/replay.h"

/* What becomes of the host's build options. */
enum build_change {
    BUILD_AS_HOST,
    BUILD_PORTABLY,    /* without vendors' own options, and with no warning as an error */
    BUILD_UNOPTIMISED, /* with neither an optimiser nor fast math */
};

/* These put what they allocate in the pool, and return NULL or why the launch cannot be described.
 * order_describe leaves out the choice of device, the way, and the program's units. */
const char *order_describe(struct launch_order *order, const struct replay *replay,
                           enum build_change change, struct pool *pool);
const char *order_add_units(struct launch_order *order, const struct replay *replay,
                            enum build_change change, struct pool *pool);

/* Whether the host has built the program with an option that only some vendors have. */
bool has_vendors_options(const struct replay *replay);

/* Whether the host's options let the compiler's functions be less exact. */
bool has_fast_math(const struct replay *replay);

#endif
