/* Every way in which the host learns that a launch has ended, or gets the means to. */
#ifndef CLASSERT_RUNTIME_WAITS_H
#define CLASSERT_RUNTIME_WAITS_H

#include "runtime/driver.h"

#include <stdint.h>

enum wait {
    NO_WAIT,
    WAIT,
    WAIT_FOR_COPY, /* a driver may return once it has the host's data, with launches still running
                    */
    WAIT_FOR_ALL,  /* also on an out-of-order queue */
};

struct command {
    struct queue *queue;
    uint64_t launches; /* those that come before it */
    enum wait wait;
    bool drains;     /* they will have ended if it succeeds */
    cl_event marker; /* ours, where the driver's own waiting cannot be trusted */
};

/* These go around each command other than a launch. */
struct command command_begin(cl_command_queue handle, enum wait wait, cl_uint waits,
                             const cl_event *wait_list);
void command_end(const struct command *command, const char *call, cl_int status,
                 const cl_event *event);

cl_int hook_finish(cl_command_queue handle);
cl_int hook_wait_for_events(cl_uint count, const cl_event *events);
cl_int hook_get_event_info(cl_event event, cl_event_info name, size_t size, void *value,
                           size_t *size_ret);
cl_int hook_get_event_profiling_info(cl_event event, cl_profiling_info name, size_t size,
                                     void *value, size_t *size_ret);
cl_int hook_set_event_callback(cl_event event, cl_int state,
                               void(CL_CALLBACK *notify)(cl_event, cl_int, void *), void *data);
cl_int hook_enqueue_marker(cl_command_queue handle, cl_event *event);
cl_int hook_enqueue_wait_for_events(cl_command_queue handle, cl_uint count, const cl_event *events);

cl_command_queue hook_create_command_queue(cl_context context, cl_device_id device,
                                           cl_command_queue_properties properties, cl_int *status);
cl_command_queue hook_create_command_queue_with_properties(cl_context context, cl_device_id device,
                                                           const cl_queue_properties *properties,
                                                           cl_int *status);
cl_int hook_retain_command_queue(cl_command_queue handle);
cl_int hook_release_command_queue(cl_command_queue handle);
cl_int hook_get_command_queue_info(cl_command_queue handle, cl_command_queue_info name, size_t size,
                                   void *value, size_t *size_ret);
cl_int hook_release_context(cl_context context);

#endif
