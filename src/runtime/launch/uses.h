/* The bytes that a launch may read and write, for the check on the order of commands. */
#ifndef CLASSERT_RUNTIME_LAUNCH_USES_H
#define CLASSERT_RUNTIME_LAUNCH_USES_H

#include "runtime/command.h"
#include "runtime/prepare/kernels.h"

/* A launch with more is not compared with other commands. */
enum { MOST_USES = 128 };

/* Notes the object behind an argument that has just been set. It needs the kernel's lock. */
void uses_note_argument(struct argument *argument, const struct parameter_entry *parameter);

/* Sets the command's `host_writes`. Call it before the command begins. */
void uses_find_host_writes(struct command *command);

/* Fills in the command's uses. It needs the kernel's lock, and a binding that has just been proved
 * for this launch. */
void uses_find(struct command *command, struct binding *binding);

#endif
