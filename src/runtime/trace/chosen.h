/* --trace LAUNCH:ITEM. The launch is traced on copies, just before it runs for the host. So the
 * host gets the results of a twin that was compiled without the trace, in which a compiler may
 * round otherwise. A launch that would not be the same twice is traced as it runs for the host. */
#ifndef CLASSERT_RUNTIME_TRACE_CHOSEN_H
#define CLASSERT_RUNTIME_TRACE_CHOSEN_H

#include "runtime/launch/launch.h"

extern const struct tool chosen_trace_tool;

/* Tells what is still untold, as at the process's exit, and counts launches from 1 again. */
void chosen_traces_restart(void);

#endif
