/* --verify: after a twin has run and recorded nothing, runs its original on copies of the same
 * input, and compares the bytes. A driver's compiler can get a twin wrong, and nothing else would
 * show that. */
#ifndef CLASSERT_RUNTIME_COMPARE_VERIFY_H
#define CLASSERT_RUNTIME_COMPARE_VERIFY_H

#include "runtime/launch/launch.h"

extern const struct tool verify_tool;

#endif
