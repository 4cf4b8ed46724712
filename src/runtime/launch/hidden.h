/* Sets a twin's hidden arguments, which sites/layout.h describes. */
#ifndef CLASSERT_RUNTIME_LAUNCH_HIDDEN_H
#define CLASSERT_RUNTIME_LAUNCH_HIDDEN_H

#include "runtime/collect/log.h"
#include "runtime/prepare/kernels.h"

/* This needs the locks of the kernel and of the log's ledger. `log` is NULL for a variant that has
 * no guard left. */
cl_int hidden_set(const struct kernel *kernel, struct instance *instance, uint64_t launch,
                  struct log *log, const struct log_request *request);

#endif
