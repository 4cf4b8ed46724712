/* Tells a ledger of the host's commands other than launches, since by those the host learns, or
 * gets an event to learn, that launches have ended. */
#ifndef CLASSERT_RUNTIME_COLLECT_WAITING_H
#define CLASSERT_RUNTIME_COLLECT_WAITING_H

#include "runtime/collect/ledger.h"
#include "runtime/command.h"

/* What the first of the two calls below hands to the second. */
struct ledger_wait {
    uint64_t launches; /* how many the command follows */
    bool ends_them;    /* those launches will have ended if the command succeeds */
    cl_event marker;   /* ours to wait for, where the driver's own waiting is not enough */
};

struct ledger_wait ledger_before_command(struct ledger *ledger, enum wait wait);
void ledger_after_command(struct ledger *ledger, const struct ledger_wait *wait, cl_int status,
                          const cl_event *event);

#endif
