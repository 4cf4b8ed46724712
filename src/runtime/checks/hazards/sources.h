/* The host's memory that a non-blocking write has yet to read. Its bytes are copied at the enqueue,
 * and compared just before the host learns that the write has ended. */
#ifndef CLASSERT_RUNTIME_CHECKS_HAZARDS_SOURCES_H
#define CLASSERT_RUNTIME_CHECKS_HAZARDS_SOURCES_H

#include "runtime/checks/hazards/findings.h"

void sources_remember(const struct deed *write, const struct area *source);

/* Whether any source is remembered. This alone needs no lock. */
bool sources_any(void);

/* Compares, and forgets, the sources whose write the host may now know to have ended. `call` names
 * how it learnt that, and `stack` where. */
void sources_settle_ended(const char *call, const struct stack *stack);

/* A command can write the host's memory too, which is no change by the host. Before it is enqueued,
 * the sources there are settled. After that, none is remembered there until the
 * command has ended. */
void sources_settle_in(struct span span, const char *call, const struct stack *stack);
void sources_avoid(struct span span, struct stamp until);
bool sources_may_be_written(const struct area *area);

#endif
