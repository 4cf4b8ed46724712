#include "report/flight.h"

#include <inttypes.h>
#include <string.h>

static bool is_remembered(const struct flight *flight, uint64_t launch)
{
    return launch > flight->ended && flight->launches - launch < FLIGHT_LAUNCHES;
}

void flight_add(struct flight *flight, const char *kernel, uint64_t number)
{
    struct flight_launch *launch = &flight->latest[++flight->launches % FLIGHT_LAUNCHES];
    *(char *)mempcpy(launch->kernel, kernel, strnlen(kernel, sizeof launch->kernel - 1)) = 0;
    launch->number = number;
    launch->ended = false;
    flight->unended++;
}

void flight_end_one(struct flight *flight, uint64_t launch)
{
    struct flight_launch *entry = &flight->latest[launch % FLIGHT_LAUNCHES];
    if (!is_remembered(flight, launch) || entry->ended)
        return;
    entry->ended = true;
    flight->unended--;
}

void flight_end_up_to(struct flight *flight, uint64_t launch)
{
    if (launch <= flight->ended)
        return;
    flight->ended = launch;
    flight->unended = flight->launches - launch;
    for (uint64_t later = flight->launches; is_remembered(flight, later); later--)
        flight->unended -= flight->latest[later % FLIGHT_LAUNCHES].ended;
}

size_t flight_list(const struct flight *flight, struct flight_launch *list, size_t room)
{
    size_t count = 0;
    for (uint64_t launch = flight->launches; count < room && is_remembered(flight, launch);
         launch--) {
        struct flight_launch entry = flight->latest[launch % FLIGHT_LAUNCHES];
        /* A process that crashed may have scribbled on it. */
        entry.kernel[sizeof entry.kernel - 1] = 0;
        if (!entry.ended)
            list[room - ++count] = entry;
    }
    memmove(list, list + room - count, count * sizeof *list);
    return count;
}

struct fault flight_left_behind(const struct flight *flight)
{
    struct flight_launch list[FLIGHT_LAUNCHES] = {0};
    size_t count = flight_list(flight, list, FLIGHT_LAUNCHES);
    uint64_t unended = flight->unended;
    struct fault fault = fault_new(KIND_UNCHECKED, "", NULL, list[0].kernel);
    fault.launch = list[0].number;
    fault.count = unended;
    fault.process = flight->process;
    fault_say(&fault, "process %d stopped before %" PRIu64 " launch%s known to have ended",
              flight->process, unended, unended == 1 ? " was" : "es were");
    if (count && unended > count)
        fault_note(&fault, "the last %zu of them:", count);
    for (size_t first = 0, last; first < count; first = last + 1) {
        for (last = first; last + 1 < count && list[last + 1].number == list[last].number + 1 &&
                           !strcmp(list[last + 1].kernel, list[first].kernel);)
            last++;
        if (first == last)
            fault_note(&fault, "launch %" PRIu64 ": %s", list[first].number, list[first].kernel);
        else
            fault_note(&fault, "launches %" PRIu64 " to %" PRIu64 ": %s", list[first].number,
                       list[last].number, list[first].kernel);
    }
    return fault;
}
