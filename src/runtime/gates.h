/* User events. While a command waits for one that is not set, any queue may be blocked until the
 * host does more, so we must not wait for anything that the host has not waited for itself. */
#ifndef CLASSERT_RUNTIME_GATES_H
#define CLASSERT_RUNTIME_GATES_H

#include "runtime/driver.h"

#include <stdint.h>

/* Call this before a command with this wait list is enqueued. */
void gates_note(cl_uint count, const cl_event *events);

bool gates_closed(void);

/* A clock that ticks when a user event is first waited for, or is failed. */
uint64_t gates_now(void);

/* Whether a command that was enqueued by that time may still be blocked, or may have been failed.
 */
bool gates_may_hold(uint64_t time);
bool gates_may_have_failed(uint64_t time);

/* Whether the host has ever failed a user event, which fails what waits for it on purpose. */
bool gates_failed(void);

cl_event hook_create_user_event(cl_context context, cl_int *status);
cl_int hook_set_user_event_status(cl_event event, cl_int state);

#endif
