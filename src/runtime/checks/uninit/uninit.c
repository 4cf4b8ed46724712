/* The host's side of the uninit check. It notes what commands write, and gives each launch the
 * shadows of its buffers and cells for its local memory. */
#include "OpenCL/uninit/layout.h"
#include "classert.h"
#include "report/host.h"
#include "report/report.h"
#include "runtime/checks/checks.h"
#include "runtime/checks/uninit/reads.h"
#include "runtime/checks/uninit/shadow.h"
#include "runtime/collect/ledger.h"
#include "runtime/process.h"

#include <stdlib.h>

enum { FOR_ALIGNMENT = 256 };

/* A launch's state is one of these for each argument. */
struct given_shadow {
    cl_mem buffer;
    cl_ulong start;
};

static bool has_drained_queue(const struct command *command)
{
    return command->ledger && command->action != ACTION_WAIT_FOR_EVENT &&
           (command->wait == WAIT_FOR_ALL ||
            (command->wait == WAIT && !command->ledger->out_of_order));
}

static void see_command(const struct command *command, cl_int status)
{
    reads_see(command, status);
    if (status)
        return;
    if (command->action == ACTION_COPY)
        shadow_note_copy(&command->from, &command->to,
                         (struct shadow_turn){command->queue, command->waits, command->wait_list});
    /* We cannot see which of the bytes that it maps for writing the host does write. */
    if (command->action == ACTION_FILL || command->action == ACTION_MAP)
        shadow_note_write(&command->to);
    if (has_drained_queue(command) && !must_not_block)
        shadows_review(command->queue);
    if (command->action != ACTION_NATIVE)
        return;
    for (cl_uint i = 0; i < command->object_count; i++)
        shadow_drop(storage_find(command->objects[i]));
    if (svm_in_use())
        shadows_end(true);
}

static void expect_unseen_writes(const char *call)
{
    static atomic_bool has_told;
    if (atomic_exchange(&has_told, true))
        return;
    shadows_end(false);
    struct fault fault = fault_new(KIND_UNCHECKED, "", NULL, "");
    fault.gap_in = kind_bit(KIND_UNINIT);
    fault.host = stack_take();
    fault.at = fault_host_location(&fault, fault.host);
    fault_say(&fault, "buffers and SVM count as written, since %s may write them", call);
    report(&fault);
}

static struct storage *storage_of(const struct argument *argument)
{
    return argument->setter ? storage_at(argument->handle) : storage_find((cl_mem)argument->handle);
}

static bool is_buffer(const struct kernel *kernel, const struct object_use *object)
{
    return object->parameter >= 0 &&
           kernel_parameter(kernel, (cl_uint)object->parameter)->takes == TAKES_BUFFER;
}

/* Drops the shadows that this launch cannot keep up. Returns whether it may read unwritten bytes.
 */
static bool sort_arguments(const struct kernel *kernel, const struct check_entry *entry)
{
    bool reads_unwritten = false;
    if (entry->flags & CLASSERT_WRITES_ANYWHERE && svm_in_use())
        shadows_end(true);
    /* An image may have been made from a buffer. */
    for (cl_uint i = 0; i < kernel->argument_count; i++)
        if (kernel_parameter(kernel, i)->takes == TAKES_IMAGE)
            shadow_drop(storage_of(&kernel->arguments[i]));
    EACH_IN (object, entry->objects)
        if (is_buffer(kernel, object) && !(object->flags & CLASSERT_SHADOW_PASSED))
            shadow_drop(storage_of(&kernel->arguments[object->parameter]));
    EACH_IN (object, entry->objects)
        reads_unwritten |=
            is_buffer(kernel, object) && object->flags & CLASSERT_SHADOW_READ &&
            shadow_may_be_unwritten(storage_of(&kernel->arguments[object->parameter]));
    return reads_unwritten;
}

static void take_shadow(struct launch *launch, int index, bool takes_copies)
{
    const struct command *command = &launch->command;
    struct given_shadow *shadows = launch->states[KIND_UNINIT];
    struct argument *argument = &command->kernel->arguments[index];
    struct storage *storage = storage_of(argument);
    struct shadow_turn turn = {command->queue, command->waits, command->wait_list};
    cl_int status = CL_SUCCESS;
    cl_mem buffer = shadows && storage ? shadow_take(storage, turn, takes_copies, &status) : NULL;
    if (buffer)
        shadows[index] = (struct given_shadow){buffer, 1 + storage->offset};
    else if (status)
        launch_add_gap(
            launch, kind_bit(KIND_UNINIT),
            "a buffer counts as written, since its shadow for the uninit check failed with %s",
            classert_error_name(status));
    /* With no `shadows` the twin cannot be launched, and a proof must not let the original. */
    uint32_t flags = (argument->extent.flags & ~(uint32_t)CLASSERT_HAS_SHADOW) |
                     (buffer || !shadows ? CLASSERT_HAS_SHADOW : 0);
    command->kernel->facts_version += flags != argument->extent.flags;
    argument->extent.flags = flags;
}

/* This comes before the proofs, since a buffer with no shadow proves guards needless. */
static void begin_launch(struct launch *launch)
{
    const struct kernel *kernel = launch->command.kernel;
    const struct binding *binding = launch->binding;
    const struct check_entry *entry = kernel->selected && binding && !binding->why_unchecked
                                          ? kernel_check(binding->plan->entry, KIND_UNINIT)
                                          : NULL;
    if (!entry)
        return;
    launch->states[KIND_UNINIT] = calloc(kernel->argument_count + 1, sizeof(struct given_shadow));
    unsigned unwrites = CLASSERT_SHADOW_TAKES_STRUCTS |
                        (sort_arguments(kernel, entry) ? CLASSERT_SHADOW_TAKES_COPIES : 0);
    /* Arguments that get a new shadow come first, since the others may be in the same buffer. */
    for (int takes_copies = 1; takes_copies >= 0; takes_copies--)
        EACH_IN (object, entry->objects)
            if (is_buffer(kernel, object) && object->flags & CLASSERT_SHADOW_PASSED &&
                takes_copies == ((object->flags & unwrites) != 0))
                take_shadow(launch, object->parameter, takes_copies);
}

/* How many cells of local memory an object has. */
static cl_ulong cells_of(const struct kernel *kernel, const struct object_use *object)
{
    if (is_buffer(kernel, object) || !(object->flags & CLASSERT_SHADOW_PASSED))
        return 0;
    return object->parameter < 0
               ? (cl_ulong)object->bytes
               : (kernel->arguments[object->parameter].extent.size + (1U << object->shift) - 1) >>
                     object->shift;
}

static unsigned choose_setting(const struct launch *launch, const struct check_entry *entry,
                               cl_ulong *spare)
{
    const struct kernel *kernel = launch->command.kernel;
    const bool is_clean = launch->binding->trial.clean & kind_bit(KIND_UNINIT);
    bool may_find_marks =
        entry->flags & (CLASSERT_HAS_LOCAL_CELLS | CLASSERT_HAS_UNWRITTEN_VARIABLES) &&
        !(is_clean && entry->flags & CLASSERT_OWN_MEMORY_DATA_FREE);
    bool reads_shadow = false;
    cl_ulong bytes = FOR_ALIGNMENT;
    EACH_IN (object, entry->objects) {
        bytes += cells_of(kernel, object) * sizeof(cl_uint);
        if (is_buffer(kernel, object) && object->flags & CLASSERT_SHADOW_READ &&
            kernel->arguments[object->parameter].extent.flags & CLASSERT_HAS_SHADOW) {
            reads_shadow = true;
            may_find_marks |= !is_clean || object->flags & CLASSERT_READ_BY_DATA;
        }
    }
    if (!may_find_marks)
        return CLASSERT_NOTHING_UNWRITTEN | (reads_shadow ? CLASSERT_TESTS_READS : 0);
    if (!(entry->flags & CLASSERT_HAS_LOCAL_CELLS) || bytes > *spare)
        return 0;
    *spare -= bytes;
    return CLASSERT_CELLS_FIT;
}

static unsigned common_setting(unsigned built, unsigned wanted)
{
    if (built & wanted & CLASSERT_NOTHING_UNWRITTEN)
        return built | wanted;
    return built & wanted;
}

/* Returns how many cells a group has got: none if there is no room for them, or no need. */
static cl_ulong pass_global_cells(struct launch *launch, const struct passing *passing, cl_uint at,
                                  cl_ulong cells, cl_int *status)
{
    uint64_t bytes = range_most_groups(&launch->binding->range) * cells * sizeof(cl_uint);
    bool has_cells = passing->scratch && bytes &&
                     !scratch_reserve(passing->scratch, launch->command.ledger->context, bytes);
    if (passing->scratch && bytes && !has_cells)
        launch_add_gap(
            launch, kind_bit(KIND_UNINIT),
            "it leaves too little memory for the uninit check to follow its local memory");
    *status = next.clSetKernelArg(passing->kernel, at, sizeof(cl_mem),
                                  has_cells ? &passing->scratch->buffer : &passing->stand_in);
    return has_cells ? cells : 0;
}

static cl_int pass_arguments(struct launch *launch, const struct passing *passing)
{
    const struct kernel *kernel = launch->command.kernel;
    const struct given_shadow *shadows = launch->states[KIND_UNINIT];
    cl_int status = shadows ? CL_SUCCESS : CL_OUT_OF_HOST_MEMORY;
    cl_uint at = passing->index;
    cl_ulong cells = 0;
    EACH_IN (object, passing->entry->objects) {
        cl_ulong start = cells;
        cells += cells_of(kernel, object);
        if (status || object->parameter < 0 || !(object->flags & CLASSERT_SHADOW_PASSED))
            continue;
        if (is_buffer(kernel, object)) {
            const struct given_shadow *shadow = &shadows[object->parameter];
            const cl_mem *unread = launch->binding->needs_log ? &passing->stand_in : NULL;
            start = shadow->start;
            status = next.clSetKernelArg(passing->kernel, at++, sizeof(cl_mem),
                                         shadow->buffer || !unread ? &shadow->buffer : unread);
        }
        if (!status)
            status = next.clSetKernelArg(passing->kernel, at++, sizeof start, &start);
    }
    if (status || !(passing->entry->flags & CLASSERT_HAS_LOCAL_CELLS))
        return status;
    if (passing->setting & CLASSERT_CELLS_FIT)
        status = next.clSetKernelArg(passing->kernel, at, (cells + !cells) * sizeof(cl_uint), NULL);
    else
        cells =
            pass_global_cells(launch, passing, at,
                              passing->setting & CLASSERT_NOTHING_UNWRITTEN ? 0 : cells, &status);
    return status ? status : next.clSetKernelArg(passing->kernel, at + 1, sizeof cells, &cells);
}

/* A launch that was not followed may have written anything. */
static void end_launch(struct launch *launch, bool enqueued, bool followed)
{
    const struct kernel *kernel = launch->command.kernel;
    struct given_shadow *shadows = launch->states[KIND_UNINIT];
    if (enqueued && !followed && (!kernel || svm_in_use()))
        shadows_end(kernel);
    for (cl_uint i = 0; kernel && i < kernel->argument_count; i++) {
        cl_mem buffer = shadows ? shadows[i].buffer : NULL;
        struct storage *storage =
            enqueued && (buffer || !followed) ? storage_of(&kernel->arguments[i]) : NULL;
        if (storage && !followed && !(storage->flags & CL_MEM_READ_ONLY))
            shadow_drop(storage);
        else if (enqueued && buffer)
            shadow_note_launch(storage, launch->command.queue);
        if (buffer)
            next.clReleaseMemObject(buffer);
    }
    free(shadows);
}

static void follow_copy(const struct area *from, const struct area *to, cl_command_queue queue)
{
    shadow_note_copy(from, to, (struct shadow_turn){.queue = queue});
}

static cl_int read_written(const struct area *area, cl_command_queue queue, unsigned char **mask)
{
    cl_int status;
    cl_mem shadow =
        shadow_take(area->storage, (struct shadow_turn){.queue = queue}, false, &status);
    if (!shadow)
        return status;
    unsigned char *bytes = *mask = malloc(area->width);
    status = bytes ? next.clEnqueueReadBuffer(queue, shadow, CL_TRUE, area->start, area->width,
                                              bytes, 0, NULL, NULL)
                   : CL_OUT_OF_HOST_MEMORY;
    next.clReleaseMemObject(shadow);
    for (size_t i = 0; !status && i < area->width; i++)
        bytes[i] = !bytes[i];
    return status;
}

const struct host_check uninit_check = {.kind = KIND_UNINIT,
                                        .expect_command = reads_expect,
                                        .see_command = see_command,
                                        .expect_unseen_writes = expect_unseen_writes,
                                        .see_queue_end = shadows_see_queue_end,
                                        .begin_launch = begin_launch,
                                        .choose_setting = choose_setting,
                                        .pass_arguments = pass_arguments,
                                        .end_launch = end_launch,
                                        .common_setting = common_setting,
                                        .follow_copy = follow_copy,
                                        .read_written = read_written};
