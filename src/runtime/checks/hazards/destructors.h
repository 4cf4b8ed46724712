/* What the host learns from a destructor's callback: that the commands which used the object have
 * ended, and so all that came before those. */
#ifndef CLASSERT_RUNTIME_CHECKS_HAZARDS_DESTRUCTORS_H
#define CLASSERT_RUNTIME_CHECKS_HAZARDS_DESTRUCTORS_H

#include "runtime/checks/hazards/order.h"

/* These two take the lock themselves. The mark is as one from hazards_hold_mark. */
struct mark *hazards_hold_memory_mark(cl_mem memory);
void hazards_learn_context(cl_context context);

/* For a command that may use any memory object. `clock` has it, and what comes before it. */
void destructors_note_unknown(const struct clock *clock);

#endif
