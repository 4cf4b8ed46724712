/* The one lock over everything in this folder, and whether the check is on. */
#ifndef CLASSERT_RUNTIME_CHECKS_HAZARDS_LOCK_H
#define CLASSERT_RUNTIME_CHECKS_HAZARDS_LOCK_H

#include "runtime/command.h"

bool hazards_are_on(void);

/* The host can order commands in a way that we do not see. This ends the check for good. */
void hazards_give_up(const char *why);

/* Unlocking also reports what has been found, so hold no other lock around these. */
void hazards_lock(void);
void hazards_unlock(void);

/* Returns false, without the lock, if repeats.h has dealt with the command. */
bool hazards_lock_unless_repeat(const struct command *command);

#endif
