/* --print-launches and --print-items are tested on the device, so one that names what does not
 * exist would only be silent. This notes which of them a launch that can print has met. */
#ifndef CLASSERT_RUNTIME_TRACE_PRINTED_H
#define CLASSERT_RUNTIME_TRACE_PRINTED_H

#include "runtime/launch/launch.h"

extern const struct tool printed_tool;

#endif
