/* Collection: reading and reporting the logs of launches that have ended. It runs whenever the host
 * may have learnt that one has, so that the report comes before the host's call returns. */
#ifndef CLASSERT_RUNTIME_COLLECT_COLLECT_H
#define CLASSERT_RUNTIME_COLLECT_COLLECT_H

#include <stdbool.h>

/* Where must_not_block is set, this only notes that a collection is due. */
void collect(void);
void collect_if_due(void);

/* Lets no more launches join the logs that are pending now. */
void collect_close_logs(void);

/* Returns whether a launch of a closed log is still running, and is not blocked by a user event.
 * With `give_up`, every such launch that has not ended is reported as unchecked, and never read. */
bool collect_any_running(bool give_up);

/* The function is called once, by the next collection that finds that a launch has ended. */
void collect_call_at_first_end(void (*function)(void));

#endif
