/* --record, and --compare with a recording.
 *
 *   sample.c      describes a launch, with heading.c, and reads its results
 *   digests.c     has the device hash those instead, with digester.c
 *   writer.c      writes the recording
 *   matching.c    finds a launch's entry in a recording
 *   agreement.c   compares the two
 *   judge.c       says whether that is a fault, with spread.c
 */
#ifndef CLASSERT_RUNTIME_RECORDING_TOOL_H
#define CLASSERT_RUNTIME_RECORDING_TOOL_H

#include "runtime/launch/launch.h"

extern const struct tool recording_tool;

#endif
