/* Ends the process if a launch that has run out of time does not end. A stuck kernel may block any
 * call of its driver, so this has a thread and a lock of its own, and makes no such call. */
#ifndef CLASSERT_RUNTIME_CHECKS_HANG_DEADLINE_H
#define CLASSERT_RUNTIME_CHECKS_HANG_DEADLINE_H

#include "runtime/collect/watch.h"

/* Starts zeroed. */
struct deadline {
    const struct watched *watched; /* NULL if the deadline is not set */
    double seconds_left;
    struct deadline *next;
};

/* These two need the watch's lock. A deadline must be lifted before its launch is freed. Setting
 * one does nothing if it is set already, or for lack of a thread. */
void deadline_set(struct deadline *deadline, const struct watched *watched);
void deadline_lift(struct deadline *deadline);

#endif
