/* What --timeout does to a launch as its clock runs: it warns the launch, and then orders it to
 * stop. OpenCL/hang.cl is the device's side, and deadline.h takes over if that has no effect. */
#ifndef CLASSERT_RUNTIME_COLLECT_TIMEOUT_H
#define CLASSERT_RUNTIME_COLLECT_TIMEOUT_H

#include "runtime/collect/watch.h"

/* These two need the watch's lock, which keeps the launch's log alive. The first is true if one of
 * the launch's loops has said that it runs. The second is true if the launch has just run out of
 * time and has no log, so that the caller must report it. */
bool timeout_sees_running(const struct watched_launch *launch);
bool timeout_advance(struct watched *watched);

/* The reports on a launch that ran out of time in no known loop, and on launches with no clock. */
struct fault timeout_fault(const struct watched *watched);
struct fault timeout_lost(void);

#endif
