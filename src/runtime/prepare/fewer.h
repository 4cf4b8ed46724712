/* Falls back on fewer checks, for a twin that cannot be built or launched with all of them. */
#ifndef CLASSERT_RUNTIME_PREPARE_FEWER_H
#define CLASSERT_RUNTIME_PREPARE_FEWER_H

#include "runtime/prepare/twin.h"

/* The twin of the next fallback step, which lives as long as `twin`; or NULL. */
struct twin *twin_with_fewer_checks(struct twin *twin);

#endif
