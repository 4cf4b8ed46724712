/* Chooses the variant that runs a launch, and decides when another is worth its build.
 *
 * A kernel starts with guards that are calls, which the driver builds quickly. Once its launches
 * have lost as much time as a better variant would take to build, that is built: inlined, and
 * without the guards that the launch has proved. In later runs, a kernel that has been busy gets
 * such a variant at once, and the driver's cache soon has it. */
#ifndef CLASSERT_RUNTIME_LAUNCH_CHOICE_H
#define CLASSERT_RUNTIME_LAUNCH_CHOICE_H

#include "runtime/launch.h"

/* This needs what proofs_need_twin does, and comes after it. The driver may have refused the
 * result. It is NULL for lack of memory. */
const struct variant *choose_variant(const struct launch *launch);

#endif
