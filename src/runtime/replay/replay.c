#include "runtime/replay/replay.h"

#include "classert.h"
#include "runtime/collect/ledger.h"
#include "runtime/commands/waits.h"
#include "runtime/launch/arguments.h"
#include "runtime/launch/enqueue.h"
#include "runtime/launch/in_use.h"
#include "runtime/objects/user_events.h"
#include "runtime/process.h"

#include <string.h>

bool replay_can_wait(void)
{
    return !must_not_block && !user_events_may_block(UINT64_MAX);
}

static const char *error_of(cl_int status)
{
    return status ? classert_error_name(status) : NULL;
}

static const char *why_not_copyable(const struct kernel *kernel, const struct binding *binding)
{
    if (!binding || binding->why_unchecked)
        return "it runs unchecked";
    for (cl_uint i = 0; i < kernel->argument_count; i++)
        if (kernel->arguments[i].state != ARGUMENT_VALUE || kernel->arguments[i].setter ||
            kernel_parameter(kernel, i)->takes == TAKES_OTHER)
            return "an argument is SVM, a pipe or a queue";
    return kernel->exec_infos ? "it may reach SVM" : NULL;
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
        *replay = (struct replay){.launch = launch, .twin = binding->twin, .plan = binding->plan};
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
    if (!status)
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
    for (size_t i = 0; i < replay->memory.argument_count; i++)
        if (replay->arguments[i].extent.is_on_svm)
            return "an argument is SVM, a pipe or a queue";
    return svm_in_use() && table->accesses.unknown ? "it may reach SVM" : NULL;
}

/* The original is the host's own kernel, since Intel makes no other once the host has released the
 * program. */
static cl_int enqueue_with(const struct launch *again, struct argument *arguments)
{
    struct kernel *kernel = again->command.kernel;
    pthread_mutex_lock(&kernel->lock);
    struct argument *hosts = arguments_swap(kernel, arguments);
    cl_int status = arguments_pass(kernel, &(struct instance){.handle = kernel->handle});
    if (!status)
        status = enqueue_original(again);
    arguments_swap(kernel, hosts);
    arguments_pass(kernel, &(struct instance){.handle = kernel->handle});
    pthread_mutex_unlock(&kernel->lock);
    return status;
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
                           .number = first->number};
}

const char *replay_run(const struct replay *replay, struct copies *results)
{
    const struct launch_memory *memory = &replay->memory;
    struct argument arguments[memory->argument_count + 1];
    cl_mem passed[memory->argument_count + 1];
    cl_int status = copies_make(results, memory, &replay->input, WRITTEN_ONLY_BY_A_CAST);
    for (size_t i = 0; i < memory->argument_count; i++) {
        arguments[i] = replay->arguments[i];
        passed[i] = status ? NULL : copies_argument(results, &memory->arguments[i], &status);
        if (passed[i])
            arguments[i].bytes = &passed[i];
    }
    struct launch again = launch_like(replay->launch);
    if (!status && !(status = enqueue_with(&again, arguments)))
        status = finish_unasked(again.command.queue);
    for (size_t i = 0; i < memory->argument_count; i++)
        if (passed[i])
            next.clReleaseMemObject(passed[i]);
    return error_of(status);
}
