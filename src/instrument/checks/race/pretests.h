/* A pretest is a plain read that only decides whether to make an atomic call on the same place:
 *
 *   if (v > *most) atomic_max(most, v);
 *   if (seen[i]) return;  if (!atomic_xchg(&seen[i], 1)) visit(i);
 *
 * An old value then costs no more than a needless call. So all that the read decides must be that
 * call, what the call's result decides in turn, and work on variables that end with it. */
#ifndef CLASSERT_INSTRUMENT_CHECKS_RACE_PRETESTS_H
#define CLASSERT_INSTRUMENT_CHECKS_RACE_PRETESTS_H

#include "instrument/checks/memory/access.h"

bool is_pretest(const struct program *program, const struct function *function,
                const struct access *access);

#endif
