/* One build of a twin by the driver. It has one kernel, and lacks the guards that a launch has
 * proved needless. */
#ifndef CLASSERT_RUNTIME_PREPARE_VARIANT_H
#define CLASSERT_RUNTIME_PREPARE_VARIANT_H

#include "runtime/prepare/twin.h"

/* With no plan it has every kernel, as a stateful program needs. NULL for lack of memory. */
struct variant *variant_build(const struct twin *twin, const struct plan *plan,
                              const struct form *form, const uint32_t *proofs);

#endif
