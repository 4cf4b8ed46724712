/* Which log each launch records into. Launches that share a log must not overlap, and a log cannot
 * be read while one of them may be running.
 *
 * On an in-order queue, launches share a log until the host gets an event, by which it could learn
 * that the earlier ones alone have ended. Later ones take another log, so that the first can be
 * read while they run. Once a queue has MOST_LOGS, they are shared after all. On an out-of-order
 * queue, a launch is then made to wait for the log's previous one. */
#ifndef CLASSERT_RUNTIME_COLLECT_SHARING_H
#define CLASSERT_RUNTIME_COLLECT_SHARING_H

#include "runtime/collect/ledger.h"

/* With the usual room for PRINT, these stay under 16 MiB. */
enum { MOST_LOGS = 6 };

/* Makes what a new log would have to wait for the driver to get. Call it before a launch takes any
 * lock. */
void ledger_prepare_log(struct ledger *ledger);

/* A log for the next launch, or NULL. This needs the ledger's lock. If the queue is out of order
 * and the log has an `end`, the launch must wait for that event. */
struct log *ledger_take_log(struct ledger *ledger, const struct log_request *request,
                            cl_int *status);

/* Takes back a log that has been read. One that is not `usable` is freed. */
void ledger_return_log(struct ledger *ledger, struct log *log, bool usable);

void ledger_free_spare_logs(struct ledger *ledger);

#endif
