/* Runs one of the host's launches in a reference worker, as often and in as many ways as needed. */
#ifndef CLASSERT_RUNTIME_REFERENCE_REMOTE_H
#define CLASSERT_RUNTIME_REFERENCE_REMOTE_H

#include "runtime/checks/trace.h"
#include "runtime/reference/orders.h"

/* The caller fills in the first four members, and zeroes the rest. */
struct remote {
    struct replay *replay; /* which has saved the launch's input */
    const char *choice;    /* as in a launch_order */
    enum build_change change;
    const char *options; /* as for workers_take */

    /* Of the latest run. The reply's texts last until the remote is closed, and it has no table. */
    struct launch_reply reply;
    bool was_launched;
    double seconds; /* from the launch to its end */

    struct reference_worker *worker;
    struct launch_order order;
    struct pool pool;
};

/* Waits `patience` seconds for the launch, and ten times as long as its build took, since some
 * drivers compile at a launch. `tracing` has the orders for traces and gets them, or is NULL. Free
 * `results`, also after a failure. Returns NULL, or why the launch did not run. */
const char *remote_run(struct remote *remote, struct way way, double patience,
                       struct tracing *tracing, struct copies *results);

void remote_close(struct remote *remote);

#endif
