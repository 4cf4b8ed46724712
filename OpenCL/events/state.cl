/* A work-item's latest ticket, and how many it has given out. */
#define CLASSERT_EVENTS_CONTEXT uint ticket, tickets;
#define CLASSERT_EVENTS_LEAVE
