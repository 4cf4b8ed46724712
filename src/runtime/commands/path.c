#include "runtime/commands/path.h"

#include "runtime/checks/checks.h"
#include "runtime/collect/collect.h"
#include "runtime/commands/queues.h"
#include "runtime/objects/lives.h"
#include "runtime/objects/user_events.h"
#include "runtime/prepare/launch_inputs.h"

struct ledger_wait command_begin(struct command *command)
{
    if (!command->stack)
        command->stack = stack_take();
    /* A callback or another thread may release these before the call returns. */
    if (command->action != ACTION_OTHER) {
        storage_hold(command->from.storage);
        storage_hold(command->to.storage);
    }
    if (command->waits)
        user_events_note_waits(command->waits, command->wait_list);
    if (command_follower)
        command_follower->before_command(command);
    checks_expect_command(command);
    /* A launch enters itself in the ledger, in one step with taking its log. */
    if (command->kernel)
        return (struct ledger_wait){0};
    command->ledger = queue_ledger(command->queue);
    return command->ledger ? ledger_before_command(command->ledger, command->wait)
                           : (struct ledger_wait){0};
}

void command_free_at_once(const char *call, void *pointer)
{
    checks_expect_command(&(struct command){.call = call,
                                            .stack = stack_take(),
                                            .action = ACTION_FREE,
                                            .object_count = 1,
                                            .pointers = &pointer});
}

cl_int command_end(const struct command *command, const struct ledger_wait *wait, cl_int status)
{
    if (command->ledger && !command->kernel)
        ledger_after_command(command->ledger, wait, status, command->event);
    /* An event keeps its context alive, but not its queue. */
    if (!status && command->event)
        life_begin_now(*command->event, OBJECT_EVENT, command->call, life_parent(command->queue),
                       0);
    checks_see_command(command, status);
    launch_inputs_drop(command->inputs);
    if (command->action != ACTION_OTHER) {
        storage_drop(command->from.storage);
        storage_drop(command->to.storage);
    }
    if (command->wait != NO_WAIT)
        collect();
    if (command->wait != NO_WAIT && command_follower && command_follower->after_wait)
        command_follower->after_wait(command);
    return status;
}
