/* The instrumented twin of one unit, or of several linked ones, on one device. The driver builds it
 * only when a launch needs it, as one of the variants of variant.h. */
#ifndef CLASSERT_RUNTIME_PREPARE_TWIN_H
#define CLASSERT_RUNTIME_PREPARE_TWIN_H

#include "runtime/driver.h"
#include "runtime/prepare/instrumented.h"
#include "runtime/prepare/plan.h"

#include <pthread.h>

/* What launches need to know of a device. A limit is 0 if the driver would not tell it. */
struct device_facts {
    cl_ulong local_memory;
    size_t largest_group;
    unsigned lanes; /* about how many work-items the device runs at once */
    bool is_cpu;
    bool suggests_local_size, holds_arguments, passes_addresses; /* quirks.h has these */
};

struct twin {
    cl_context context;
    cl_device_id device;
    struct instrumented *instrumented;
    const struct site_table *table; /* NULL if the unit could not be instrumented */
    char *link_options;             /* NULL unless the host has linked the program */
    struct plan *plans;             /* one for each kernel */
    size_t plan_count, proof_words;
    pthread_mutex_t lock;
    bool knows_device;
    struct device_facts facts;

    /* The same program with other checks, as launches have needed them. These share `units`. */
    struct twin *others;
    unsigned asked_checks; /* only in a twin among some `others`; the instrumenter may have given
                              fewer */

    struct twin *units; /* for several linked units: their own twins, which are not built */
    struct twin *next;
};

/* Goes through a twin's units, from NULL to NULL. A twin of one unit is that unit itself. */
static inline const struct twin *twin_next_unit(const struct twin *twin, const struct twin *unit)
{
    if (twin->units)
        return unit ? unit->next : twin->units;
    return unit ? NULL : twin;
}

/* Takes over one reference to `instrumented`, which may be NULL. */
struct twin *twin_new(cl_context context, cl_device_id device, struct instrumented *instrumented,
                      const char *link_options);
void twin_free(struct twin *twin);

struct plan *twin_plan(const struct twin *twin, const char *kernel);

struct device_facts twin_device_facts(struct twin *twin);

/* Learns how the driver has compiled the original of this kernel, or of all in a stateful program,
 * so that variants are compiled alike. It needs the twin's lock. */
void twin_learn_widths(struct twin *twin, struct plan *plan, cl_program original);

#endif
