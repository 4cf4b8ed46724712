#include "runtime/replay/replay.h"

#include "classert.h"
#include "runtime/checks/checks.h"
#include "runtime/collect/ledger.h"
#include "runtime/collect/sharing.h"
#include "runtime/commands/waits.h"
#include "runtime/launch/arguments.h"
#include "runtime/launch/enqueue.h"
#include "runtime/launch/in_use.h"
#include "runtime/objects/user_events.h"
#include "runtime/process.h"

#include <stdlib.h>
#include <string.h>
#include <utlist.h>

#define MAY_REACH_SVM "it may reach SVM through a pointer in memory"

bool replay_can_wait(void)
{
    return !must_not_block && !user_events_may_block(UINT64_MAX);
}

static const char *error_of(cl_int status)
{
    return status ? classert_error_name(status) : NULL;
}

/* Why a copy of this SVM argument's allocation could not stand in for it, or NULL. */
static const char *why_not_svm(const struct kernel *kernel, const struct argument *argument)
{
    const struct storage *svm = storage_at(argument->handle);
    if (!svm)
        return argument->handle ? "an argument is in no allocation" : NULL;
    if (svm->flags & CL_MEM_SVM_ATOMICS)
        return "an argument is SVM with atomics, through which it may wait for the host";
    for (cl_uint i = 0; i < kernel->argument_count; i++)
        if (kernel->arguments[i].extent.is_on_svm)
            return "it takes both SVM and a buffer that is made on SVM";
    return NULL;
}

static const char *why_not_copyable(const struct kernel *kernel, const struct binding *binding)
{
    if (!binding || binding->why_unchecked)
        return "it runs unchecked";
    bool has_svm = kernel->exec_infos;
    for (cl_uint i = 0; i < kernel->argument_count; i++) {
        const struct argument *argument = &kernel->arguments[i];
        if (argument->state != ARGUMENT_VALUE || kernel_parameter(kernel, i)->takes == TAKES_OTHER)
            return "an argument is a pipe or a queue";
        const char *why_not = argument->setter ? why_not_svm(kernel, argument) : NULL;
        if (why_not)
            return why_not;
        has_svm |= argument->setter != NULL;
    }
    /* Only the bounds check counts the accesses through pointers of unknown origin. */
    const bool may_follow_pointers = binding->twin->table->accesses.unknown ||
                                     !(binding->twin->instrumented->checks & kind_bit(KIND_BOUNDS));
    return has_svm && may_follow_pointers ? MAY_REACH_SVM : NULL;
}

static cl_int keep_arguments(struct replay *replay, const struct kernel *kernel)
{
    struct pool *pool = &replay->pool;
    replay->arguments = pool_new(pool, (kernel->argument_count + 1) * sizeof *replay->arguments);
    for (cl_uint i = 0; !pool->failed && i < kernel->argument_count; i++) {
        struct argument *kept = &replay->arguments[i];
        *kept = kernel->arguments[i];
        kept->life = NULL;
        if ((kept->bytes = kept->has_bytes ? pool_new(pool, kept->size) : NULL))
            memcpy(kept->bytes, kernel->arguments[i].bytes, kept->size);
    }
    return pool->failed ? CL_OUT_OF_HOST_MEMORY
                        : launch_memory_find(&replay->memory, kernel, replay->plan->entry);
}

const char *replay_open(struct replay *replay, const struct launch *launch)
{
    struct kernel *kernel = launch->command.kernel;
    if (!replay_can_wait())
        return CANNOT_WAIT;
    pthread_mutex_lock(&kernel->lock);
    arguments_supply_assert_params(kernel);
    in_use_refresh(kernel);
    const struct binding *binding = kernel_binding(kernel, launch->command.ledger->device);
    const char *why_not = why_not_copyable(kernel, binding);
    if (!why_not) {
        replay->launch = launch;
        replay->twin = binding->twin;
        replay->plan = binding->plan;
        why_not = error_of(keep_arguments(replay, kernel));
    }
    pthread_mutex_unlock(&kernel->lock);
    return why_not;
}

const char *replay_save(struct replay *replay, enum writability least)
{
    const struct command *command = &replay->launch->command;
    struct launch_memory *memory = &replay->memory;
    cl_int status = finish_unasked(command->queue);
    if (!status && command->waits)
        status = next.clWaitForEvents(command->waits, command->wait_list);
    memory->context = command->ledger->context;
    if (!status && !memory->queue)
        memory->queue =
            next.clCreateCommandQueue(memory->context, command->ledger->device, 0, &status);
    return error_of(status ? status : copies_make(&replay->input, memory, NULL, least));
}

void replay_close(struct replay *replay)
{
    copies_free(&replay->input);
    launch_memory_free(&replay->memory);
    pool_free(&replay->pool);
}

const char *replay_why_not_again(const struct replay *replay)
{
    const struct site_table *table = replay->twin->table;
    if (table->stateful)
        return "it has program-scope variables";
    for (size_t i = 0; i < replay->memory.argument_count; i++) {
        const long long element =
            table->layouts.at[replay->plan->entry->parameters.at[i].layout].size;
        if (replay->arguments[i].extent.is_on_svm)
            return "an argument is a buffer that is made on SVM";
        /* Results are compared by elements, which are counted from the start of the object. */
        if (element > 0 && replay->memory.arguments[i].skipped % (size_t)element)
            return "an argument is no whole number of elements into its SVM allocation";
    }
    return svm_in_use() && table->accesses.unknown ? MAY_REACH_SVM : NULL;
}

const char *replay_prepare(struct replay *replay, const struct launch *launch,
                           enum writability least)
{
    const char *why_not = replay_open(replay, launch);
    if (why_not || (why_not = replay_why_not_again(replay)))
        return why_not;
    return replay_save(replay, least);
}

/* This is the host's own kernel, since Intel makes no other once the host has released the program.
 */
static const char *enqueue_as_original(const struct launch *again)
{
    struct kernel *kernel = again->command.kernel;
    cl_int status = arguments_pass(kernel, &(struct instance){.handle = kernel->handle});
    return error_of(status ? status : enqueue_original(again));
}

static const char *enqueue_as_twin(struct launch *again, struct rerun *twin)
{
    struct outcome *outcome = &twin->outcome;
    unsigned needed = 0;
    for (enum kind kind = 0; kind < KIND_COUNT; kind++)
        needed |= (again->states[kind] = twin->states[kind]) ? kind_bit(kind) : 0;
    *outcome = (struct outcome){0};
    again->checks = twin->checks;
    twins_bind(again);
    checks_begin_launch(again);
    twins_try(again, outcome);
    checks_end_launch(again, false, outcome->checks);
    struct gap *gap, *following;
    LL_FOREACH_SAFE (again->gaps, gap, following) {
        if (gap->kinds & needed)
            snprintf(outcome->why_unchecked, sizeof outcome->why_unchecked, "%s",
                     gap->reason ? gap->reason : NO_MEMORY);
        free(gap->reason);
        free(gap);
    }
    return *outcome->why_unchecked ? outcome->why_unchecked : NULL;
}

static const char *enqueue_with(struct launch *again, struct rerun *twin,
                                struct argument *arguments)
{
    struct kernel *kernel = again->command.kernel;
    ledger_prepare_log(again->command.ledger);
    pthread_mutex_lock(&kernel->lock);
    struct argument *hosts = arguments_swap(kernel, arguments);
    const char *why_not = twin ? enqueue_as_twin(again, twin) : NULL;
    /* A twin whose guards are all proved does not run. */
    const bool is_original = !twin || (!why_not && !twin->outcome.twin_ran);
    if (is_original)
        why_not = enqueue_as_original(again);
    arguments_swap(kernel, hosts);
    if (is_original)
        arguments_pass(kernel, &(struct instance){.handle = kernel->handle});
    pthread_mutex_unlock(&kernel->lock);
    return why_not;
}

/* An order to stop at a timeout names a launch by its number, and stays in the log. */
static uint64_t number_for_twin(const struct launch *first)
{
    enum { BEYOND_HOSTS = 1 << 29 };
    static atomic_uint count;
    return options.timeout ? BEYOND_HOSTS + ++count : first->number;
}

/* The host's launch, with none of its events. */
static struct launch launch_like(const struct launch *first)
{
    const struct command *command = &first->command;
    return (struct launch){.command = {.call = command->call,
                                       .queue = command->queue,
                                       .stack = command->stack,
                                       .ledger = command->ledger,
                                       .kernel = command->kernel},
                           .handle = first->handle,
                           .is_task = first->is_task,
                           .dimensions = first->dimensions,
                           .offset = first->offset,
                           .global = first->global,
                           .local = first->local,
                           .number = first->number,
                           .is_replay = true};
}

static const char *run_with(const struct replay *replay, struct rerun *twin,
                            struct argument *arguments)
{
    struct launch again = launch_like(replay->launch);
    if (twin) {
        twin->watcher.hidden_launch = again.number = number_for_twin(replay->launch);
        report_watch(&twin->watcher);
    }
    const char *why_not = enqueue_with(&again, twin, arguments);
    cl_int status = finish_unasked(again.command.queue);
    if (twin)
        report_unwatch(&twin->watcher);
    return why_not ? why_not : error_of(status);
}

const char *replay_run(const struct replay *replay, struct rerun *twin, struct copies *results)
{
    const struct launch_memory *memory = &replay->memory;
    struct argument arguments[memory->argument_count + 1];
    void *passed[memory->argument_count + 1];
    cl_int status = copies_make(results, memory, &replay->input, WRITTEN_ONLY_BY_A_CAST);
    for (size_t i = 0; i < memory->argument_count; i++) {
        arguments[i] = replay->arguments[i];
        passed[i] = status ? NULL : copies_argument(results, &memory->arguments[i], &status);
        if (passed[i]) {
            arguments[i].bytes = &passed[i];
            arguments[i].handle = passed[i];
            arguments[i].setter = arguments[i].setter ? next.clSetKernelArgSVMPointer : NULL;
        }
    }
    const char *why_not = status ? error_of(status) : run_with(replay, twin, arguments);
    for (size_t i = 0; i < memory->argument_count; i++)
        if (passed[i] && !arguments[i].setter)
            hook_release_mem_object(passed[i]);
    return why_not;
}
