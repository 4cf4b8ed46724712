/* What the site table says of one kernel, in the form that each launch needs. */
#ifndef CLASSERT_RUNTIME_PLAN_H
#define CLASSERT_RUNTIME_PLAN_H

#include "proof/term.h"
#include "sites/table.h"

struct parameter {
    enum takes takes;
    int integer; /* its type, if it is one and a proof reads it */
    size_t size;
};

struct plan_guard {
    int proof, term;
    unsigned weight;
    enum role role;
};

struct plan {
    const json_t *entry;
    const char *name, *obstacle; /* the obstacle is NULL if it can be checked */
    bool needs_twin, prints;
    struct parameter *parameters;
    struct term *terms;
    struct plan_guard *guards;
    size_t parameter_count, term_count, guard_count;

    unsigned width;     /* to which Intel's CPU compiler has vectorised the original, or 0 */
    double work_wasted; /* on guards that launches have proved and still run */
    int variants;
};

/* The entry must outlive the plan. Fails only for lack of memory. */
bool plan_read(struct plan *plan, const json_t *entry);
void plan_free(struct plan *plan);

struct verdict {
    bool all_proved;
    double weight; /* of the proved guards, for each work-item */
};

/* Sets a bit in `proofs` for each guard that these inputs prove. With no inputs, none is proved. */
struct verdict plan_prove(const struct plan *plan, const struct range *inputs, uint32_t *proofs);

#endif
