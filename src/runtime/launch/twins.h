/* Runs a launch as a twin, with as many checks as the driver will build and launch. */
#ifndef CLASSERT_RUNTIME_LAUNCH_TWINS_H
#define CLASSERT_RUNTIME_LAUNCH_TWINS_H

#include "runtime/launch.h"

/* How a launch was run. */
struct outcome {
    bool twin_ran;
    unsigned checks;         /* the kinds that the launch had, or was proved not to need */
    char why_unchecked[512]; /* empty if the launch was checked, or proved safe */
};

/* These need the kernel's lock. twins_bind gives the launch the binding that has its checks, and
 * twins_try leaves there the one that it has used. */
void twins_bind(struct launch *launch);
void twins_try(struct launch *launch, struct outcome *outcome);

#endif
