/* The host's memory that a buffer or an image has borrowed with CL_MEM_USE_HOST_PTR. A device may
 * work on a copy of it, so the host may change it only while it is mapped for writing.
 *
 * The memory is sampled whenever nothing else may be changing it: at the start, and when the host
 * learns that the commands which may write it have ended. The sample is compared before a command
 * that uses the object's contents. */
#ifndef CLASSERT_RUNTIME_CHECKS_HAZARDS_LOANS_H
#define CLASSERT_RUNTIME_CHECKS_HAZARDS_LOANS_H

#include "runtime/checks/hazards/findings.h"

/* These four take the lock themselves. `memory` is empty if its layout is not known. */
void loans_add(struct storage *root, const struct area *memory);
void loans_give_up(void);

/* Before the driver gets a command; and afterwards, if that has set `may_change_loans`. */
void loans_enter(struct command *command);
void loans_leave(void);

/* Between those two, for a command that may not have ended yet. */
void loans_await(struct stamp command);

/* Call this when the host has learnt that commands have ended. */
void loans_sample(void);

#endif
