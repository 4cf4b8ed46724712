/* The calls by which the host learns that a launch has ended, or gets an event to learn it from.
 * Blocking transfers are ordinary commands, and need nothing here. */
#ifndef CLASSERT_RUNTIME_COMMANDS_WAITS_H
#define CLASSERT_RUNTIME_COMMANDS_WAITS_H

#include "runtime/driver.h"

/* A clFinish of our own. It collects as the host's does, but orders none of the host's commands. */
cl_int finish_unasked(cl_command_queue queue);

cl_int hook_finish(cl_command_queue queue);
cl_int hook_wait_for_events(cl_uint count, const cl_event *events);
cl_int hook_get_event_info(cl_event event, cl_event_info name, size_t size, void *value,
                           size_t *size_ret);
cl_int hook_get_event_profiling_info(cl_event event, cl_profiling_info name, size_t size,
                                     void *value, size_t *size_ret);
cl_int hook_set_user_event_status(cl_event event, cl_int state);
cl_int hook_set_command_queue_property(cl_command_queue queue,
                                       cl_command_queue_properties properties, cl_bool enable,
                                       cl_command_queue_properties *before);

/* OpenCL 1.1's commands, whose parameters differ from those of all the others. */
cl_int hook_enqueue_marker(cl_command_queue queue, cl_event *event);
cl_int hook_enqueue_barrier(cl_command_queue queue);
cl_int hook_enqueue_wait_for_events(cl_command_queue queue, cl_uint count, const cl_event *events);

#endif
