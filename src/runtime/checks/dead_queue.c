/* A wait that finds its queue dead. The driver does not say which kernel killed it, so the report
 * names the launches that were in flight. */
#include "classert.h"
#include "report/report.h"
#include "runtime/checks/checks.h"
#include "runtime/collect/ledger.h"
#include "runtime/objects/user_events.h"
#include "runtime/quirks.h"

#include <inttypes.h>

enum { LISTED = 8 };

static bool means_death(cl_int status)
{
    return quirk_means_dead_queue(status) ||
           (status == CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST && !user_events_any_failed());
}

static void see_command(const struct command *command, cl_int status)
{
    if (command->wait == NO_WAIT || !command->ledger || !means_death(status))
        return;
    struct flight flight;
    struct flight_launch launches[LISTED];
    ledger_take_flight(command->ledger, &flight);
    uint64_t count = flight.unended;
    size_t known = flight_list(&flight, launches, LISTED);
    if (!known)
        return;
    struct fault fault = fault_new(KIND_API, "", NULL, launches[known - 1].kernel);
    fault.launch = launches[known - 1].number;
    fault.error = classert_error_name(status);
    fault_say(&fault, "%s returned %s, with %" PRIu64 " launch%s in flight", command->call,
              fault.error, count, count == 1 ? "" : "es");
    if (count > known)
        fault_note(&fault, "the last %zu of them:", known);
    for (size_t i = 0; i < known; i++)
        fault_note(&fault, "launch %" PRIu64 ": %s", launches[i].number, launches[i].kernel);
    report(&fault);
}

const struct host_check dead_queue_check = {.kind = KIND_API, .see_command = see_command};
