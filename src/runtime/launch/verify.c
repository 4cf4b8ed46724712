#include "runtime/launch/verify.h"

#include "classert.h"
#include "report/report.h"
#include "runtime/collect/ledger.h"
#include "runtime/commands/waits.h"
#include "runtime/launch/arguments.h"
#include "runtime/launch/copies.h"
#include "runtime/objects/user_events.h"
#include "runtime/process.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* A kernel with a race can give the same bytes twice by chance. */
enum { MOST_RUNS = 6 };

struct verification {
    const char *why_not; /* NULL if the launch can be verified */
    struct launch_memory memory;
    cl_kernel original;            /* ours, with the host's arguments */
    uint64_t commands, dirty_logs; /* the ledger's counts, before the launch */
};

/* The bytes of each piece that is writable, after one run. */
typedef unsigned char **results;

/* This needs the kernel's lock. */
static const char *why_not_repeatable(const struct kernel *kernel, const struct binding *binding)
{
    if (binding->twin->table->stateful)
        return "it has program-scope variables";
    if (binding->plan->prints || binding->plan->entry->calls_printf)
        return "it would print twice";
    for (cl_uint i = 0; i < kernel->argument_count; i++)
        if (kernel->arguments[i].state != ARGUMENT_VALUE || kernel->arguments[i].setter ||
            kernel->arguments[i].extent.is_on_svm ||
            kernel_parameter(kernel, i)->takes == TAKES_OTHER)
            return "an argument is SVM, a pipe or a queue";
    return kernel->settings || (svm_in_use() && binding->twin->table->accesses.unknown)
               ? "it may reach SVM"
               : NULL;
}

static cl_int take_arguments(struct verification *verification, const struct kernel *kernel)
{
    cl_int status;
    verification->original = next.clCreateKernel(kernel->program->handle, kernel->name, &status);
    if (!status)
        status = arguments_pass(kernel, &(struct instance){.handle = verification->original});
    return status ? status : launch_memory_find(&verification->memory, kernel);
}

static void read_counts(struct ledger *ledger, uint64_t *commands, uint64_t *dirty_logs)
{
    pthread_mutex_lock(&ledger->lock);
    *commands = ledger->commands;
    *dirty_logs = ledger->dirty_logs;
    pthread_mutex_unlock(&ledger->lock);
}

struct verification *verify_begin(const struct launch *launch)
{
    struct kernel *kernel = launch->command.kernel;
    struct verification *verification = kernel->selected ? calloc(1, sizeof *verification) : NULL;
    if (!verification)
        return NULL;
    cl_int status = CL_SUCCESS;
    pthread_mutex_lock(&kernel->lock);
    arguments_supply_assert_params(kernel);
    const struct binding *binding = kernel_binding(kernel, launch->command.ledger->device);
    verification->why_not = !binding || binding->why_unchecked ? "it has no twin"
                            : must_not_block || user_events_may_block(UINT64_MAX)
                                ? "it is in a callback, or behind a user event"
                                : why_not_repeatable(kernel, binding);
    if (!verification->why_not)
        status = take_arguments(verification, kernel);
    pthread_mutex_unlock(&kernel->lock);
    if (!verification->why_not &&
        (status || (status = launch_memory_save(&verification->memory, &launch->command))))
        verification->why_not = classert_error_name(status);
    read_counts(launch->command.ledger, &verification->commands, &verification->dirty_logs);
    return verification;
}

static void free_results(const struct launch_memory *memory, results bytes)
{
    for (size_t i = 0; bytes && i < memory->piece_count; i++)
        free(bytes[i]);
    free(bytes);
}

static void release_all(cl_mem *objects, size_t count)
{
    for (size_t i = 0; objects && i < count; i++)
        if (objects[i])
            next.clReleaseMemObject(objects[i]);
    free(objects);
}

static cl_int run_on(const struct verification *verification, const struct launch *launch,
                     const cl_mem *copies)
{
    const struct launch_memory *memory = &verification->memory;
    cl_mem *passed = calloc(memory->argument_count + 1, sizeof(cl_mem));
    cl_int status = passed ? CL_SUCCESS : CL_OUT_OF_HOST_MEMORY;
    for (cl_uint i = 0; !status && i < memory->argument_count; i++) {
        const struct placement *argument = &memory->arguments[i];
        if (argument->piece && argument->piece->writable &&
            (passed[i] =
                 piece_argument(argument, copies[argument->piece - memory->pieces], &status)))
            status = next.clSetKernelArg(verification->original, i, sizeof(cl_mem), &passed[i]);
    }
    if (!status)
        status = next.clEnqueueNDRangeKernel(memory->queue, verification->original,
                                             launch->dimensions, launch->offset, launch->global,
                                             launch->local, 0, NULL, NULL);
    next.clFinish(memory->queue);
    release_all(passed, memory->argument_count);
    return status;
}

/* With a launch, runs the original on fresh copies of the input. With NULL, takes what is in the
 * host's objects now. Those are read through copies too, since the host may have no access. */
static results take_results(const struct verification *verification, const struct launch *launch,
                            cl_int *status)
{
    const struct launch_memory *memory = &verification->memory;
    cl_mem *copies = calloc(memory->piece_count + 1, sizeof(cl_mem));
    results bytes = calloc(memory->piece_count + 1, sizeof *bytes);
    *status = copies && bytes ? CL_SUCCESS : CL_OUT_OF_HOST_MEMORY;
    for (size_t i = 0; !*status && i < memory->piece_count; i++)
        if (memory->pieces[i].saved)
            copies[i] = piece_copy(memory, &memory->pieces[i],
                                   launch ? memory->pieces[i].saved : NULL, status);
    if (!*status && launch)
        *status = run_on(verification, launch, copies);
    for (size_t i = 0; !*status && i < memory->piece_count; i++)
        if (copies[i])
            bytes[i] = piece_read(memory, &memory->pieces[i], copies[i], status);
    release_all(copies, memory->piece_count);
    return bytes;
}

struct difference {
    size_t count; /* of the bytes that differ; the rest is set only if there are any */
    cl_uint argument;
    size_t offset;
    unsigned char first, second;
};

/* A store may leave anything in a struct's padding, or in the fourth lane of a vector of three. */
static bool is_padding(const struct site_table *table, unsigned index, long long offset)
{
    const struct layout_entry *layout = &table->layouts.at[index];
    offset %= layout->size;
    if (layout->form == LAYOUT_VECTOR || layout->form == LAYOUT_ARRAY)
        return offset >= layout->count * table->layouts.at[layout->element].size ||
               is_padding(table, layout->element, offset);
    EACH_IN (member, layout->members) {
        long long inside = offset - member->offset;
        if (inside >= 0 && inside < table->layouts.at[member->layout].size &&
            !is_padding(table, member->layout, inside))
            return false;
    }
    return layout->members.count > 0;
}

/* Finds the first argument in which two results differ. Bytes between sub-buffers are not the
 * launch's, and another queue may be writing them. */
static struct difference compare(const struct launch *launch, const struct launch_memory *memory,
                                 results a, results b)
{
    const struct site_table *table = launch->binding->twin->table;
    struct difference difference = {0};
    for (cl_uint i = 0; !difference.count && i < memory->argument_count; i++) {
        const struct placement *argument = &memory->arguments[i];
        if (!argument->piece || !argument->piece->writable)
            continue;
        size_t piece = (size_t)(argument->piece - memory->pieces);
        size_t start = argument->start - argument->piece->start;
        const unsigned char *left = a[piece] + start, *right = b[piece] + start;
        unsigned layout = kernel_parameter(launch->command.kernel, i)->layout;
        for (size_t at = memcmp(left, right, argument->size) ? argument->size : 0; at--;)
            if (left[at] != right[at] && !is_padding(table, layout, (long long)at))
                difference = (struct difference){difference.count + 1, i, at, left[at], right[at]};
    }
    return difference;
}

static void report_difference(const struct launch *launch, struct difference difference)
{
    const struct kernel *kernel = launch->command.kernel;
    const char *name = kernel_parameter(kernel, difference.argument)->name;
    struct fault fault = kernel_fault(kernel, KIND_VERIFY);
    fault.launch = launch->number;
    fault.expression = fault_text(&fault, "%s", name);
    fault_say(&fault, "the checked kernel and the original leave different bytes in %s", name);
    fault_note(&fault,
               "%zu byte%s of argument %u; the first is at offset %zu, and is 0x%02x where the "
               "original has 0x%02x",
               difference.count, difference.count == 1 ? "" : "s", difference.argument,
               difference.offset, difference.first, difference.second);
    fault_note(&fault, "unless the kernel has a race or uses a value that it never wrote, this is "
                       "a fault in classert or in the driver; --skip-kernel runs the original");
    report(&fault);
}

/* Returns why the launch could not be verified, or NULL. */
static const char *run_and_compare(const struct verification *verification,
                                   const struct launch *launch)
{
    const struct launch_memory *memory = &verification->memory;
    uint64_t commands, dirty_logs;
    cl_int status = hook_finish(launch->command.queue);
    if (status)
        return classert_error_name(status);
    results checked = take_results(verification, NULL, &status);
    read_counts(launch->command.ledger, &commands, &dirty_logs);
    /* The two commands are the launch and our wait for it. */
    const char *why_not = dirty_logs != verification->dirty_logs ? "it has a fault"
                          : commands != verification->commands + 2
                              ? "another thread was using its queue"
                              : NULL;
    results first = status || why_not ? NULL : take_results(verification, launch, &status);
    struct difference difference = {0};
    if (!status && !why_not)
        difference = compare(launch, memory, checked, first);
    /* The original may keep to one order in every run, and the slower twin to another. */
    if (difference.count && launch->binding->plan->entry->reach.order_matters)
        why_not = "its results depend on the order of its atomics";
    for (int run = 1; difference.count && !status && !why_not && run < MOST_RUNS; run++) {
        results again = take_results(verification, launch, &status);
        if (!status && compare(launch, memory, first, again).count)
            why_not = "the original differs from itself";
        free_results(memory, again);
    }
    if (difference.count && !status && !why_not)
        report_difference(launch, difference);
    free_results(memory, checked);
    free_results(memory, first);
    return status ? classert_error_name(status) : why_not;
}

void verify_end(struct verification *verification, const struct launch *launch, bool twin_ran)
{
    const char *why_not = verification ? verification->why_not : NO_MEMORY;
    if (twin_ran && !why_not)
        why_not = run_and_compare(verification, launch);
    if (twin_ran)
        ++*(why_not ? &tally->unverified_launches : &tally->verified_launches);
    if (twin_ran && why_not && options.verbose)
        report_remark("launch %" PRIu64 " of %s is not verified: %s", launch->number,
                      launch->command.kernel->name, why_not);
    if (!verification)
        return;
    if (verification->original)
        next.clReleaseKernel(verification->original);
    launch_memory_free(&verification->memory);
    free(verification);
}
