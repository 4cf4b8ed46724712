/* Launches a kernel's twin in its place, or the original where that is right or all that is left.
 */
#ifndef CLASSERT_RUNTIME_LAUNCH_H
#define CLASSERT_RUNTIME_LAUNCH_H

#include "runtime/driver.h"

cl_int hook_enqueue_nd_range_kernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                                    const size_t *offset, const size_t *global, const size_t *local,
                                    cl_uint waits, const cl_event *wait_list, cl_event *event);
cl_int hook_enqueue_task(cl_command_queue queue, cl_kernel kernel, cl_uint waits,
                         const cl_event *wait_list, cl_event *event);

#endif
