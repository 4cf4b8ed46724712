#ifndef CLASSERT_RUNTIME_LAUNCH_PAST_H
#define CLASSERT_RUNTIME_LAUNCH_PAST_H

#include "runtime/collect/log.h"
#include "runtime/launch/enqueue.h"

/* Leaves with the log what a report would say about this launch. It needs the kernel's lock and
 * the ledger's, and the log must have admitted the request. */
void past_remember(const struct launch *launch, struct log *log, const struct log_request *request);

#endif
