/* Proves what can be proved of a launch from its range and arguments. */
#ifndef CLASSERT_RUNTIME_LAUNCH_PROOFS_H
#define CLASSERT_RUNTIME_LAUNCH_PROOFS_H

#include "runtime/launch.h"

/* Brings the binding up to date. Returns false if the original can run, because no guard could
 * fail. This needs the kernel's lock, all of its arguments, and a binding that can be checked. */
bool proofs_need_twin(const struct launch *launch);

/* The same again after that. With `foresees`, the binding is as it will be once a trial that is due
 * has run clean, and no launch may use it. */
bool proofs_foresee(const struct launch *launch, bool foresees);

#endif
