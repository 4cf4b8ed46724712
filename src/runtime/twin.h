/* The instrumented twin of one compiled unit on one device. The driver builds it only when a launch
 * needs it, in variants: the full one, and lean ones without the guards that launches have proved.
 */
#ifndef CLASSERT_RUNTIME_TWIN_H
#define CLASSERT_RUNTIME_TWIN_H

#include "runtime/driver.h"
#include "runtime/plan.h"

#include <pthread.h>

struct variant {
    const struct plan *plan; /* NULL for the full variant, which has every kernel */
    unsigned registers;      /* a limit for NVIDIA's compiler, or 0 */
    cl_program program;      /* NULL if the driver refused it */
    char *refusal;
    struct variant *next;
    uint32_t proofs[];
};

struct twin {
    cl_context context;
    cl_device_id device;
    json_t *answer, *table; /* the table is NULL if the unit could not be instrumented */
    char *link_options;     /* NULL unless the host has linked it */
    struct plan *plans;
    size_t plan_count, proof_words, site_count;
    pthread_mutex_t lock;
    bool follows;
    struct variant *variants;
    struct twin *next;
};

/* Takes over the instrumenter's answer. `program` is the name of a source that has none. */
struct twin *twin_new(cl_context context, cl_device_id device, json_t *answer, const char *program,
                      const char *link_options);
void twin_free(struct twin *twin);

struct plan *twin_plan(const struct twin *twin, const char *kernel);

/* Intel's CPU compiler rounds otherwise in scalar code than in code that it has vectorised across
 * work-items. This has it treat each variant as it did the original, so it comes before them. */
void twin_follow(struct twin *twin, cl_program original);

/* These build the variant if they have to, and return NULL only for lack of memory. */
const struct variant *twin_full(struct twin *twin);
const struct variant *twin_limited(struct twin *twin, const struct plan *plan,
                                   const uint32_t *proofs, unsigned registers);

/* Whether the variant is without every guard that the proofs name. */
bool twin_drops_all(const struct twin *twin, const struct variant *variant, const uint32_t *proofs);

/* The best variant for a launch with these proofs. `work` is how many tests they would save it.
 * Sets *settled unless more launches like it might earn a leaner one. */
const struct variant *twin_choose(struct twin *twin, struct plan *plan, const uint32_t *proofs,
                                  double work, bool *settled);

#endif
