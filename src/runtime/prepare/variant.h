/* One build of a twin by the driver. It has one kernel, and lacks the guards that a launch has
 * proved needless. */
#ifndef CLASSERT_RUNTIME_PREPARE_VARIANT_H
#define CLASSERT_RUNTIME_PREPARE_VARIANT_H

#include "runtime/prepare/twin.h"

struct form {
    bool inlined;                 /* its guards, which are otherwise calls */
    unsigned registers;           /* from quirk_register_limit, or 0 */
    uint8_t settings[KIND_COUNT]; /* what each check has chosen */
};

struct variant {
    struct form form;
    cl_program program; /* NULL if the driver refused it */
    char *refusal;      /* why it did, or NULL for lack of memory */
    struct variant *next;
    uint32_t proofs[]; /* a bit for each guard that it lacks */
};

/* With no plan it has every kernel, as a stateful program needs. NULL for lack of memory. */
struct variant *variant_build(const struct twin *twin, const struct plan *plan,
                              const struct form *form, const uint32_t *proofs);

#endif
