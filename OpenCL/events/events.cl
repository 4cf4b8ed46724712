/* Tickets stand for the events of async copies: see src/instrument/checks/events.h. They count the
 * copies from 1, so they are the same in the whole work-group. A zero event has the ticket 0. */

/* The ticket of an event that the twin has lost track of. */
#define CLASSERT_ANY_TICKET UINT_MAX

/* A copy that is given an event returns that same one. */
CLASSERT_INLINE void classert_take_ticket(classert_context *cx, uint given)
{
    cx->tickets += !given;
    cx->ticket = given ? given : cx->tickets;
}

CLASSERT_CALLED ulong classert_hash_tickets(const __private uint *tickets, int count)
{
    ulong hash = 0;
    for (int i = 0; tickets && i < count; i++)
        hash = hash * 1021 + tickets[i];
    return hash;
}
