/* Extensions' commands whose parameters we know. They take the same path as OpenCL's own. */
#ifndef CLASSERT_RUNTIME_INTERCEPT_EXTENSION_COMMANDS_H
#define CLASSERT_RUNTIME_INTERCEPT_EXTENSION_COMMANDS_H

#include "runtime/intercept/relays.h"

/* The last row has no names. */
extern const struct wrapping extension_commands[];

#endif
