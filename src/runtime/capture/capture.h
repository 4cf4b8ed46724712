/* --capture and --capture-launch: keeps a launch's input until the launch has ended, and saves it
 * as a kernel test if it has failed at a new site, or is the one that was asked for. */
#ifndef CLASSERT_RUNTIME_CAPTURE_CAPTURE_H
#define CLASSERT_RUNTIME_CAPTURE_CAPTURE_H

#include "runtime/launch/launch.h"

extern const struct tool capture_tool;

#endif
