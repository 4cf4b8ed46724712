/* From an element that differs to the expression at which the two sides part. The work-item that
 * wrote the element is traced on both. If those traces part at a read of what another work-item
 * wrote, that one is traced next. */
#ifndef CLASSERT_RUNTIME_COMPARE_HUNT_H
#define CLASSERT_RUNTIME_COMPARE_HUNT_H

#include "runtime/compare/comparison.h"
#include "runtime/trace/traced.h"
#include "trace/pairs/digits.h"

/* The traces of some work-items on both sides, and what one pair of them shows. */
struct catch
{
    struct traced traced[SIDES];
    struct trace traces[SIDES];
    uint64_t item[3];
    struct loss loss;      /* only its parting is set, unless the reference is `rounding` */
    bool is_certain;       /* they part in a way that no order of work-items could explain */
    struct catch *earlier; /* whose read has led here, or NULL */
};

/* The caller fills in the first two members, and zeroes the rest. */
struct hunt {
    struct comparison *comparison;
    struct side sides[SIDES];

    struct catch *catch; /* NULL if no work-item could be traced */
    struct target target;
    uint64_t traced[SIDES]; /* the first number that differs, as a traced run leaves its bytes */
    bool has_traced[SIDES];
    uint64_t writers;    /* how many work-items write the element */
    const char *why_not; /* why a trace could not be made, or NULL */
};

void hunt_run(struct hunt *hunt);
void hunt_free(struct hunt *hunt);

static inline bool hunt_has_parted(const struct hunt *hunt)
{
    return hunt->catch && hunt->catch->loss.parting.sort;
}

#endif
