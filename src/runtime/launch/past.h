#ifndef CLASSERT_RUNTIME_LAUNCH_PAST_H
#define CLASSERT_RUNTIME_LAUNCH_PAST_H

#include "runtime/collect/log.h"
#include "runtime/launch.h"

/* Leaves with a log's region what a report would say about this launch. It needs the kernel's lock
 * and the ledger's. */
void past_remember(const struct launch *launch, struct region *region);

#endif
