/* The host's queues. Each gets a ledger at its first launch, which outlives the queue until its
 * launches have been collected. */
#ifndef CLASSERT_RUNTIME_COMMANDS_QUEUES_H
#define CLASSERT_RUNTIME_COMMANDS_QUEUES_H

#include "runtime/command.h"
#include "runtime/driver.h"

/* The host's reference to the queue keeps the result alive. queue_ledger returns NULL if there is
 * none yet, and queue_open_ledger only if none can be made. */
struct ledger *queue_ledger(cl_command_queue handle);
struct ledger *queue_open_ledger(cl_command_queue handle);

/* A tool that has to know of the host's other commands too. It is called with no lock held. All
 * but the first member may be NULL. */
struct command_follower {
    void (*before_command)(const struct command *command);
    void (*after_wait)(const struct command *command);
    void (*before_release)(cl_command_queue queue); /* of the host's last reference */
};
extern const struct command_follower *_Atomic command_follower;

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
