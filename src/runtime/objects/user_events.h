/* User events that the host has not set yet. While a command waits for one, any queue may be
 * blocked until the host does more. So we must then not wait for anything that the host has not
 * waited for itself.
 *
 * To tell which commands may be blocked, there is a clock. It ticks when a command first waits for
 * a user event, and when the host fails one. Commands are stamped with its time. */
#ifndef CLASSERT_RUNTIME_OBJECTS_USER_EVENTS_H
#define CLASSERT_RUNTIME_OBJECTS_USER_EVENTS_H

#include "runtime/driver.h"

#include <stdint.h>

/* Call this before a command with this wait list is enqueued. */
void user_events_note_waits(cl_uint count, const cl_event *events);

uint64_t user_events_time(void);

/* Whether a command that was enqueued by that time may still be blocked, or may have failed. */
bool user_events_may_block(uint64_t time);
bool user_events_may_have_failed(uint64_t time);

/* Whether the host has ever failed a user event, which fails what waits for it on purpose. */
bool user_events_any_failed(void);

cl_event hook_create_user_event(cl_context context, cl_int *status);

/* Call this before the driver sets the event, because a thread that wakes may ask us at once. */
void user_events_note_set(cl_event event, cl_int state);

#endif
