/* Proves a kernel's guards needless for one launch, and keeps what the runtime has learnt of that
 * kernel. */
#ifndef CLASSERT_RUNTIME_PREPARE_PLAN_H
#define CLASSERT_RUNTIME_PREPARE_PLAN_H

#include "sites/table.h"

#include <stdatomic.h>

struct plan {
    const struct kernel_entry *entry;
    bool prints;
    bool *value_matters;    /* for each parameter: it is an integer that some proof reads */
    atomic_ullong launched; /* the bit of each variant that it has been launched in */

    /* These belong to the twin's lock. */
    unsigned width;     /* quirks.h: QUIRK_VECTOR_WIDTH; or 0 */
    double work_wasted; /* on guards that launches have proved, but that still ran */
    int variants;       /* how many lean variants have been built for it */
};

/* The entry must outlive the plan. Fails only for lack of memory. */
bool plan_start(struct plan *plan, const struct kernel_entry *entry);
void plan_free(struct plan *plan);

struct verdict {
    bool all_proved;
    double weight; /* about how many tests the proved guards would cost each work-item */
};

/* The range of each term for one launch's inputs, to free. NULL for no inputs, or no memory. */
struct range *plan_evaluate(const struct plan *plan, const struct range *inputs);

/* Sets a bit in `proofs` for each guard that these ranges prove. With NULL, none is proved. */
struct verdict plan_prove(const struct plan *plan, const struct range *ranges, uint32_t *proofs);

#endif
