/* The host's callbacks. A driver runs them on its own threads, where a blocking call may never
 * return. So each is wrapped, and the OpenCL calls that it makes leave collection for later. */
#ifndef CLASSERT_RUNTIME_COMMANDS_CALLBACKS_H
#define CLASSERT_RUNTIME_COMMANDS_CALLBACKS_H

#include "runtime/driver.h"

cl_int hook_set_event_callback(cl_event event, cl_int state,
                               void(CL_CALLBACK *notify)(cl_event, cl_int, void *), void *data);

#endif
