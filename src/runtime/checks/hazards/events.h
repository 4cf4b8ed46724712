/* What the host learns from events and callbacks, and what it orders with user events. These do
 * nothing if the check is off. All but the last three take the lock themselves. */
#ifndef CLASSERT_RUNTIME_CHECKS_HAZARDS_EVENTS_H
#define CLASSERT_RUNTIME_CHECKS_HAZARDS_EVENTS_H

#include "runtime/checks/hazards/order.h"

/* The host is about to learn an event's state, from `call`. NULL stands for every command. */
void hazards_learn(cl_event event, cl_int state, const char *call);

/* The same for a callback, by which time the host may have released the event. Pass the mark to one
 * of the other two, once. It may be NULL. */
struct mark *hazards_hold_mark(cl_event event);
void hazards_learn_mark(struct mark *mark, cl_int state);
void hazards_drop_mark(struct mark *mark);

/* The same for a function of the host's that a command calls, before that command is enqueued. */
struct mark *hazards_hold_mark_before(const struct command *command);

/* Call the second before the driver does. */
void hazards_user_event_made(cl_event event);
void hazards_user_event_set(cl_event event, cl_int state);

/* Gives a new event its mark, which takes over the moment. Returns false on failure. */
bool mark_event(cl_event event, struct mark contents);

/* A mark of no event, for a clock that may have more than has ended; or NULL. With no clock, it
 * stands for every command until it is given a moment. */
struct mark *mark_of_bound(const struct clock *clock);
void mark_drop(struct mark *mark);

#endif
