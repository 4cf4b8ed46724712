/* --trace fault. Each launch's input is saved. If the launch has a fault that is reported for the
 * first time, it is run again on that input, and the work-item that failed is traced up to there.
 */
#ifndef CLASSERT_RUNTIME_TRACE_FAULTS_H
#define CLASSERT_RUNTIME_TRACE_FAULTS_H

#include "runtime/launch/launch.h"

extern const struct tool fault_trace_tool;

#endif
