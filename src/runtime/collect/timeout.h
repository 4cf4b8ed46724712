/* What --timeout does to a launch as its clock runs: it warns the launch, orders it to stop, and
 * ends the process if that has no effect. OpenCL/hang.cl is the device's side. */
#ifndef CLASSERT_RUNTIME_COLLECT_TIMEOUT_H
#define CLASSERT_RUNTIME_COLLECT_TIMEOUT_H

#include "runtime/collect/watch.h"

/* What is left to do once the watch's lock has been let go. */
struct order {
    cl_command_queue writer; /* retained, as is the log; NULL if there is nothing to write */
    cl_mem log;
    uint32_t word;
    bool reports, ends_process;
};

/* These two need the watch's lock, which keeps the launch's log alive. The first is true if one of
 * the launch's loops has said that it runs. */
bool timeout_sees_running(const struct watched_launch *launch);
struct order timeout_advance(struct watched *watched);

void timeout_carry_out(const struct order *order, const struct watched *watched);

/* The reports on a launch that ran out of time in no known loop, and on launches with no clock. */
struct fault timeout_fault(const struct watched *watched);
struct fault timeout_lost(void);

#endif
