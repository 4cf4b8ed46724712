/* Commands that touch the same bytes with nothing to order them. This goes by the order that the
 * host asked for, and not by what the driver happened to do.
 *
 * order.c finds what comes before each command, as a clock. conflicts.c compares its bytes with
 * those of the commands that are not in that clock, and that the host has not seen end, and
 * overlaps.c says whether an overlap with a launch is certain. events.c follows what the host has
 * seen, and sources.c and loans.c what it does to its own memory meanwhile. */
#include "runtime/checks/checks.h"
#include "runtime/checks/hazards/conflicts.h"
#include "runtime/checks/hazards/destructors.h"
#include "runtime/checks/hazards/events.h"
#include "runtime/checks/hazards/loans.h"
#include "runtime/checks/hazards/lock.h"
#include "runtime/checks/hazards/sources.h"
#include "runtime/objects/lives.h"
#include "runtime/prepare/kernels.h"

#include <stdlib.h>

static struct clock clock_in_hand; /* of the command that is being looked at */

/* The host's own memory that a command may write, or an empty span. */
static struct span host_writes(const struct command *command)
{
    const struct area *to = &command->to;
    switch (command->action) {
    case ACTION_COPY:
    case ACTION_FILL:
        return !to->width    ? span_everywhere
               : to->storage ? storage_host_bytes(to->storage)
                             : (struct span){to->start, area_end(to)};
    case ACTION_MAP:
    case ACTION_UNMAP:
    case ACTION_MIGRATE:
    case ACTION_NATIVE:
    case ACTION_UNKNOWN:
        return span_everywhere;
    default:
        return command->host_writes;
    }
}

/* This goes member by member, because compilers zero a struct of this size slowly. */
static void place(struct placed *placed, const struct command *command,
                  const struct queue_order *queue)
{
    placed->command = command;
    placed->deed = (struct deed){.call = command->call,
                                 .stack = command->stack,
                                 .queue = queue->number,
                                 .device = queue->device,
                                 .launch = command->launch_number,
                                 .kernel = command->kernel ? command->kernel->lasting_name : ""};
    placed->before = &clock_in_hand;
    placed->gates = NULL;
    placed->uses = command->uses;
    placed->use_count = command->use_count;
}

/* The allocations are gone by the time that the command has been enqueued. */
static void check_free(const struct command *command)
{
    static const struct queue_order no_queue;
    const struct queue_order *queue = command->queue ? order_of_queue(command->queue) : &no_queue;
    if (!queue || !order_before(command, queue, &clock_in_hand) || clock_is_gated(&clock_in_hand))
        return;
    for (cl_uint i = 0; command->pointers && i < command->object_count; i++) {
        struct storage *svm = storage_at(command->pointers[i]);
        const struct use use = {.area = area_in(svm, 0, svm ? svm->size : 0), .mode = WRITES};
        struct placed placed;
        place(&placed, command, queue);
        placed.uses = &use;
        placed.use_count = 1;
        conflicts_find(&placed);
    }
}

static void expect_command(struct command *command)
{
    command->time_before = clocks_now();
    const bool needs_order = command->action == ACTION_FREE || command->action == ACTION_NATIVE;
    if (!hazards_are_on() || command->is_ours)
        return;
    loans_enter(command);
    if (!sources_any() && !needs_order)
        return;
    struct life_facts facts;
    if (needs_order && command->queue &&
        life_use(command->queue, OBJECT_QUEUE, &facts) == LIFE_GOES_ON)
        order_meet_queue(command->queue);
    hazards_lock();
    sources_settle_in(host_writes(command), command->call, command->stack);
    if (command->action == ACTION_FREE)
        check_free(command);
    hazards_unlock();
}

/* Returns how many uses it has put in `room`. A map of fine-grained SVM only waits. */
static size_t uses_of_transfer(const struct command *command, struct use room[2])
{
    const struct storage *storage = command->to.width ? command->to.storage : command->from.storage;
    size_t count = 0;
    if (command->action == ACTION_MAP &&
        (!storage || (storage->is_svm && storage->flags & CL_MEM_SVM_FINE_GRAIN_BUFFER)))
        return 0;
    if (command->to.width)
        room[count++] = (struct use){.area = command->to, .mode = WRITES};
    if (command->from.width && !(count && command->action == ACTION_MAP))
        room[count++] = (struct use){.area = command->from, .mode = READS};
    return count;
}

/* The bytes that a migration moves for one of its objects or pointers. */
static struct area migrated_area(const struct command *command, cl_uint index)
{
    struct storage *storage = command->objects ? storage_find(command->objects[index])
                                               : storage_at(command->pointers[index]);
    /* For memory that the host and the devices share as they go, it is only a hint. */
    if (!storage ||
        (storage->is_svm && storage->flags & CL_MEM_SVM_FINE_GRAIN_BUFFER && !command->discards))
        return (struct area){0};
    return command->sizes && command->sizes[index]
               ? area_of_pointer(command->pointers[index], command->sizes[index])
               : area_in(storage, 0, storage->size);
}

/* Returns one use for each object or pointer, to free; or NULL. */
static struct use *uses_of_migration(const struct command *command)
{
    struct use *uses = calloc(command->object_count + 1, sizeof *uses);
    for (cl_uint i = 0;
         uses && (command->objects || command->pointers) && i < command->object_count; i++)
        uses[i] = (struct use){.area = migrated_area(command, i),
                               .mode = command->discards ? WRITES : READS};
    return uses;
}

static void follow_host_memory(const struct command *command, const struct deed *deed)
{
    struct span written = host_writes(command);
    if (command->may_change_loans && command->wait != WAIT)
        loans_await(deed->stamp);
    if (command->wait != NO_WAIT)
        return;
    if (written.end)
        sources_avoid(written, deed->stamp);
    if (command->action == ACTION_COPY && command->from.width && !command->from.storage)
        sources_remember(deed, &command->from);
}

/* Other threads may have added to the queue during the wait, and their commands may be running. */
static void learn_own_end(const struct command *command)
{
    clock_add_clock(&may_have_ended, &clock_in_hand);
    if (command->wait != NO_WAIT)
        clock_add_until(&surely_ended, &clock_in_hand, command->time_before);
    sources_settle_ended(command->call, command->stack);
    loans_sample();
}

/* Whether it may use a memory object whose history does not get it. */
static bool has_unknown_uses(const struct command *command)
{
    switch (command->action) {
    case ACTION_OTHER:
        return command->launch_number ? !command->shape : command->object_count || command->uses;
    case ACTION_NATIVE:
    case ACTION_MIGRATE:
    case ACTION_HANDOVER:
        return command->object_count;
    case ACTION_COPY:
        return !command->from.width || !command->to.width;
    case ACTION_FILL:
        return !command->to.width;
    default:
        return command->action == ACTION_UNKNOWN;
    }
}

/* Returns why the check cannot go on, or NULL. */
static const char *follow_command(const struct command *command, struct queue_order *queue,
                                  const struct use *migrated)
{
    struct use room[2];
    const bool had_rivals = clocks_now() != command->time_before;
    struct placed placed;
    place(&placed, command, queue);
    if (!order_before(command, queue, &clock_in_hand))
        return "too many user events are waited for at once";
    if (command->action == ACTION_MIGRATE) {
        if (!migrated)
            return NO_MEMORY;
        placed.uses = migrated;
        placed.use_count = command->object_count;
    } else if (!command->kernel) {
        placed.uses = room;
        placed.use_count = uses_of_transfer(command, room);
    }
    if (placed.use_count || host_writes(command).end || command->may_change_loans) {
        placed.deed.stamp =
            stamp_command(&clock_in_hand, queue->number, queue->context, queue->lane);
        queue->lane = placed.deed.stamp.lane;
        clock_add(&clock_in_hand, placed.deed.stamp);
        if (clock_is_gated(&clock_in_hand) && !(placed.gates = moment_of(&clock_in_hand)))
            return NO_MEMORY;
        struct repeated_deeds deeds;
        if (!history_renew(&placed, &deeds)) {
            conflicts_find(&placed);
            history_remember(&placed);
        } else if (!queue->is_out_of_order) {
            repeats_allow(command, &deeds);
        }
        follow_host_memory(command, &placed.deed);
        moment_drop(placed.gates);
    }
    order_enter(command, queue, &clock_in_hand);
    if (has_unknown_uses(command))
        destructors_note_unknown(&clock_in_hand);
    if (command->wait != NO_WAIT || command->action == ACTION_HANDOVER)
        learn_own_end(command);
    if (command->event)
        mark_event(*command->event, (struct mark){.moment = moment_of(&clock_in_hand),
                                                  .own = placed.deed.stamp,
                                                  .may_have_more = had_rivals});
    return NULL;
}

static void judge_command(const struct command *command, cl_int status)
{
    /* A wait of ours tells the host nothing, and one for an event comes through hazards_learn. */
    if (!hazards_are_on() || command->is_ours || command->action == ACTION_WAIT_FOR_EVENT)
        return;
    if (status) {
        /* A wait that fails may have waited all the same. */
        if (command->wait != NO_WAIT && status > CL_INVALID_VALUE)
            hazards_learn(NULL, status, command->call);
        return;
    }
    if (!hazards_lock_unless_repeat(command))
        return;
    struct queue_order *queue = order_of_queue(command->queue);
    if (!queue) {
        hazards_unlock();
        order_meet_queue(command->queue);
        hazards_lock();
        queue = order_of_queue(command->queue);
    }
    struct use *migrated = command->action == ACTION_MIGRATE ? uses_of_migration(command) : NULL;
    const char *why_not = queue ? follow_command(command, queue, migrated) : "a queue is not known";
    hazards_unlock();
    free(migrated);
    if (why_not)
        hazards_give_up(why_not);
}

static void see_command(const struct command *command, cl_int status)
{
    judge_command(command, status);
    if (command->may_change_loans)
        loans_leave();
}

static void expect_unseen_writes(const char *call)
{
    (void)call;
    loans_give_up();
}

const struct host_check hazard_check = {.kind = KIND_HAZARD,
                                        .expect_command = expect_command,
                                        .see_command = see_command,
                                        .see_borrowing = loans_add,
                                        .expect_unseen_writes = expect_unseen_writes};
