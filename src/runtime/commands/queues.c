#include "runtime/commands/queues.h"

#include "runtime/checks/checks.h"
#include "runtime/collect/background.h"
#include "runtime/collect/collect.h"
#include "runtime/collect/sharing.h"
#include "runtime/objects/registry.h"

#include <stdlib.h>

struct queue {
    struct object object;
    struct ledger *ledger;
};

const struct command_follower *_Atomic command_follower;

struct ledger *queue_ledger(cl_command_queue handle)
{
    const struct queue *queue = object_find(handle, OBJECT_QUEUE);
    return queue ? queue->ledger : NULL;
}

/* Returns whether there was a record. `alive` says that the driver's queue can still be used. */
static bool close_queue(struct queue *queue, bool alive)
{
    if (!queue)
        return false;
    checks_see_queue_end();
    ledger_close(queue->ledger, alive);
    free(queue);
    return true;
}

struct ledger *queue_open_ledger(cl_command_queue handle)
{
    struct ledger *ledger = queue_ledger(handle);
    struct queue *queue = ledger || !handle ? NULL : malloc(sizeof *queue);
    if (!queue)
        return ledger;
    if (!(queue->ledger = ledger_new(handle))) {
        free(queue);
        return NULL;
    }
    const struct queue *added = object_add(&queue->object, handle, OBJECT_QUEUE, NULL);
    if (added != queue)
        close_queue(queue, false);
    return added ? added->ledger : NULL;
}

/* A record can outlast its queue if the host took a reference from an event after
 * its last release. */
static cl_command_queue created(cl_command_queue handle)
{
    close_queue(object_remove(handle, OBJECT_QUEUE), false);
    return handle;
}

cl_command_queue hook_create_command_queue(cl_context context, cl_device_id device,
                                           cl_command_queue_properties properties, cl_int *status)
{
    return created(next.clCreateCommandQueue(context, device, properties, status));
}

cl_command_queue hook_create_command_queue_with_properties(cl_context context, cl_device_id device,
                                                           const cl_queue_properties *properties,
                                                           cl_int *status)
{
    return created(next.clCreateCommandQueueWithProperties(context, device, properties, status));
}

cl_int hook_retain_command_queue(cl_command_queue handle)
{
    cl_int status = next.clRetainCommandQueue(handle);
    if (!status && queue_open_ledger(handle))
        object_retain(handle, OBJECT_QUEUE);
    return status;
}

cl_int hook_release_command_queue(cl_command_queue handle)
{
    bool was_last = close_queue(object_release(handle, OBJECT_QUEUE), true);
    if (was_last && command_follower && command_follower->before_release)
        command_follower->before_release(handle);
    cl_int status = next.clReleaseCommandQueue(handle);
    if (was_last) {
        collect();
        background_start_if_needed();
    }
    return status;
}

/* quirks.h: LAST EVENT */
cl_int hook_get_command_queue_info(cl_command_queue handle, cl_command_queue_info name, size_t size,
                                   void *value, size_t *size_ret)
{
    struct ledger *ledger = name == CL_QUEUE_REFERENCE_COUNT ? queue_ledger(handle) : NULL;
    if (ledger)
        ledger_free_spare_logs(ledger);
    return next.clGetCommandQueueInfo(handle, name, size, value, size_ret);
}

/* The logs of queues that the host has released would keep the context alive. */
cl_int hook_release_context(cl_context context)
{
    collect();
    background_start_if_needed();
    return next.clReleaseContext(context);
}
