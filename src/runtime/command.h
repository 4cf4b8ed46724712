/* One call by which the host enqueues something or waits for a queue. Every such call becomes a
 * command, takes the path in commands/path.h, and is shown to the checks in checks/. */
#ifndef CLASSERT_RUNTIME_COMMAND_H
#define CLASSERT_RUNTIME_COMMAND_H

#include "runtime/driver.h"
#include "stacks/stack.h"

/* What the host knows once the call has returned. */
enum wait {
    NO_WAIT,
    WAIT,          /* the command has ended, and on an in-order queue all before it */
    WAIT_FOR_COPY, /* the driver has the host's data, but earlier launches may still be running */
    WAIT_FOR_ALL,  /* everything has ended, also on an out-of-order queue */
};

struct command {
    const char *call; /* the OpenCL function's name */
    cl_command_queue queue;
    enum wait wait;
    cl_uint waits;
    const cl_event *wait_list;
    cl_event *event;

    const struct stack *stack; /* where the host made the call, from command_begin on */
    struct ledger *ledger;     /* the queue's, or NULL if nothing has been launched on it */

    /* For a launch. */
    struct kernel *kernel;
    bool ran_unchecked; /* the original ran because no twin could */
};

#endif
