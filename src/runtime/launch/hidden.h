/* Sets a twin's hidden arguments, which sites/layout.h describes. */
#ifndef CLASSERT_RUNTIME_LAUNCH_HIDDEN_H
#define CLASSERT_RUNTIME_LAUNCH_HIDDEN_H

#include "runtime/collect/log.h"
#include "runtime/launch.h"

/* This needs the locks of the kernel and of the log's ledger. The log and the launch's region in it
 * are NULL for a variant that has no guard left. */
cl_int hidden_set(const struct launch *launch, struct instance *instance, const struct log *log,
                  const struct region *region);

/* The same for those that the checks add. On an out-of-order queue the launch has to wait for
 * *prepared, unless that stays NULL, and the caller releases it. */
cl_int hidden_set_for_checks(struct launch *launch, const struct instance *instance,
                             struct log *log, cl_event *prepared);

#endif
