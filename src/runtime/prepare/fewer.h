/* Falls back on fewer checks, for a kernel whose twin cannot be built or launched with all of them.
 */
#ifndef CLASSERT_RUNTIME_PREPARE_FEWER_H
#define CLASSERT_RUNTIME_PREPARE_FEWER_H

#include "runtime/prepare/twin.h"

/* The twin that has the next fewer checks, which lives as long as this one. NULL if there is none.
 */
struct twin *twin_with_fewer_checks(struct twin *twin);

#endif
