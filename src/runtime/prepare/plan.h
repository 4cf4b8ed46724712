/* Proves a kernel's guards needless for one launch, and keeps what the runtime has learnt of that
 * kernel. */
#ifndef CLASSERT_RUNTIME_PREPARE_PLAN_H
#define CLASSERT_RUNTIME_PREPARE_PLAN_H

#include "sites/table.h"

#include <CL/cl.h>
#include <stdatomic.h>

struct form {
    bool inlined;                 /* the guards are inlined, and are not calls */
    unsigned registers;           /* the most that the driver may use, or 0 */
    uint8_t settings[KIND_COUNT]; /* what each check has chosen */
};

struct variant {
    struct form form;
    cl_program program; /* NULL if the driver refused the variant */
    char *refusal;      /* why the driver refused the variant, or NULL for lack of memory */
    char *key;          /* for spares.h, or NULL if the program cannot serve again */
    struct variant *next;
    uint32_t proofs[]; /* a bit for each guard that the variant lacks */
};

struct plan {
    const struct kernel_entry *entry;
    bool prints;
    bool *value_matters; /* for each parameter: whether some proof rests on its value */

    double seconds_for_each_call;  /* that a variant with calls took to build, or 0 */
    bool has_trials;               /* a clean launch would prove some guard */
    struct experience *experience; /* in the twin's `instrumented` */

    /* These belong to the twin's lock. A stateful program's first plan has the variants of all. */
    struct variant *variants;
    int variant_count;
    const struct variant *refused; /* a variant that did not build even with calls, or NULL */
    bool inlining_failed;
    bool was_busy;      /* in an earlier run, so the kernel gets its fast variants at once */
    bool is_remembered; /* the cache says that the kernel is busy */
    bool knows_width;
    unsigned width;     /* quirks.h: QUIRK_VECTOR_WIDTH; or 0 */
    bool needs_vectors; /* the original's sub-groups are vectors, so a twin's must be too */
};

/* The entry must outlive the plan. Fails only for lack of memory. */
bool plan_start(struct plan *plan, const struct kernel_entry *entry);
void plan_free(struct plan *plan);

/* The range of each term for one launch's inputs, to free. NULL for no inputs, or no memory. */
struct range *plan_evaluate(const struct plan *plan, const struct range *inputs);

/* Sets a bit in `proofs` for each guard that these ranges prove. */
void plan_prove(const struct plan *plan, const struct range *ranges, uint32_t *proofs);

/* Adds the guards that follow from those, and from a trial in which the `clean` kinds did not fail.
 * Returns whether all are proved. */
bool plan_conclude(const struct plan *plan, unsigned clean, uint32_t *proofs);

static inline bool is_proved(const uint32_t *proofs, const struct guard_entry *guard)
{
    return guard->proof >= 0 && proofs[guard->proof / 32] >> guard->proof % 32 & 1;
}

#endif
