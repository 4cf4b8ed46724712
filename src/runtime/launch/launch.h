/* Launches a kernel: its twin if any check is left to make, and otherwise its original. The
 * original also runs if the twin cannot, and the user is then told why. */
#ifndef CLASSERT_RUNTIME_LAUNCH_LAUNCH_H
#define CLASSERT_RUNTIME_LAUNCH_LAUNCH_H

#include "runtime/launch/twins.h"

/* Something that works on whole launches, as --capture and --compare do. It is called with no lock
 * held, and `end` gets what `begin` has returned. `outcome` is NULL for a refused launch. */
struct tool {
    void *(*begin)(struct launch *launch);
    void (*end)(void *state, struct launch *launch, const struct outcome *outcome);
};

/* The tools begin in their order, once the launch has its number, and end in the opposite one. */
cl_int launch_enqueue(struct launch *launch, const struct tool *const *tools, size_t count);

/* The number of the latest launch in this process. */
uint64_t launch_count(void);

#endif
