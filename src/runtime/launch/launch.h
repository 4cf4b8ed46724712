/* Launches a kernel: its twin if any check is left to make, and otherwise its original. The
 * original also runs if the twin cannot, and the user is then told why. */
#ifndef CLASSERT_RUNTIME_LAUNCH_LAUNCH_H
#define CLASSERT_RUNTIME_LAUNCH_LAUNCH_H

#include "runtime/driver.h"

cl_int hook_enqueue_nd_range_kernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                                    const size_t *offset, const size_t *global, const size_t *local,
                                    cl_uint waits, const cl_event *wait_list, cl_event *event);
cl_int hook_enqueue_task(cl_command_queue queue, cl_kernel kernel, cl_uint waits,
                         const cl_event *wait_list, cl_event *event);

/* The number of the latest launch in this process. */
uint64_t launch_count(void);

#endif
