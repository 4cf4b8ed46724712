/* Ends the process if a launch that has run out of time does not end. A stuck kernel may block any
 * call of its driver, so this has a thread and a lock of its own, and makes no such call. */
#ifndef CLASSERT_RUNTIME_COLLECT_DEADLINE_H
#define CLASSERT_RUNTIME_COLLECT_DEADLINE_H

#include "runtime/collect/watch.h"

/* These two need the watch's lock. A deadline must be lifted before its launch is freed. Setting
 * one does nothing if the launch has one, or for lack of a thread. */
void deadline_set(struct watched *watched);
void deadline_lift(struct watched *watched);

/* For exit: no deadline passes after this. */
void deadlines_stop(void);

/* For a child after fork, which does not have the thread. */
void deadlines_reset(void);

#endif
