#include "runtime/commands/callbacks.h"

#include "runtime/collect/collect.h"
#include "runtime/process.h"

#include <stdlib.h>

struct callback {
    void(CL_CALLBACK *notify)(cl_event, cl_int, void *);
    void *data;
};

static void CL_CALLBACK call_host(cl_event event, cl_int state, void *held)
{
    struct callback callback = *(struct callback *)held;
    free(held);
    must_not_block++;
    collect();
    callback.notify(event, state, callback.data);
    must_not_block--;
}

cl_int hook_set_event_callback(cl_event event, cl_int state,
                               void(CL_CALLBACK *notify)(cl_event, cl_int, void *), void *data)
{
    if (!notify)
        return next.clSetEventCallback(event, state, notify, data);
    struct callback *callback = malloc(sizeof *callback);
    if (!callback)
        return CL_OUT_OF_HOST_MEMORY;
    *callback = (struct callback){notify, data};
    cl_int status = next.clSetEventCallback(event, state, call_host, callback);
    if (status)
        free(callback);
    return status;
}
