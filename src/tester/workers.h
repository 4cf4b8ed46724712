/* The runner's side of a worker: starts it, gives it orders, and kills it if it takes too long. */
#ifndef CLASSERT_TESTER_WORKERS_H
#define CLASSERT_TESTER_WORKERS_H

#include "base/pool.h"
#include "tester/protocol.h"

#include <sys/types.h>

struct worker {
    /* The caller fills in these, and zeroes the rest. */
    const char *options; /* for CLASSERT_OPTIONS */
    double timeout;      /* of a launch, in seconds, or 0 */

    pid_t process; /* 0 if it is not running */
    int channel;
    int output; /* a file with both of its standard streams */
};

/* Starts the worker if it is not running. Returns its reply, for schema_drop; or NULL if it has
 * died or was killed, and then *loss says how, in the pool. */
struct reply *worker_ask(struct worker *worker, const struct order *order, struct pool *pool,
                         const char **loss);

/* Waits until it has ended. Returns NULL if all went well, or how it ended, in the pool. */
const char *worker_stop(struct worker *worker, struct pool *pool);

/* What it has printed since the last call, in the pool. */
const char *worker_output(struct worker *worker, struct pool *pool);

void worker_close(struct worker *worker);

#endif
