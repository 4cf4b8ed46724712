/* Tickets for the events of async copies, which the checks on waits share. Events cannot be
 * compared, so beside each event variable lies a number that says which copy it came from.
 * OpenCL/events/events.cl has the numbers. */
#ifndef CLASSERT_INSTRUMENT_CHECKS_EVENTS_H
#define CLASSERT_INSTRUMENT_CHECKS_EVENTS_H

#include "instrument/writer/writer.h"

/* For a call of wait_group_events: a pointer to the tickets of its list, which is 0 if those are
 * not known. It has no effect. */
const char *tickets_awaited(const struct writer *writer, const struct node *wait);

#endif
