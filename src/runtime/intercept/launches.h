/* The host's calls that launch a kernel, and the tools that each launch is shown to. */
#ifndef CLASSERT_RUNTIME_INTERCEPT_LAUNCHES_H
#define CLASSERT_RUNTIME_INTERCEPT_LAUNCHES_H

#include "runtime/driver.h"

cl_int hook_enqueue_nd_range_kernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                                    const size_t *offset, const size_t *global, const size_t *local,
                                    cl_uint waits, const cl_event *wait_list, cl_event *event);
cl_int hook_enqueue_task(cl_command_queue queue, cl_kernel kernel, cl_uint waits,
                         const cl_event *wait_list, cl_event *event);

#endif
