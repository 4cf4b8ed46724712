#include "runtime/capture/snapshot.h"

#include "classert.h"
#include "runtime/capture/folder.h"
#include "runtime/collect/ledger.h"
#include "runtime/launch/arguments.h"
#include "runtime/objects/shadow.h"
#include "runtime/process.h"

#include <fnmatch.h>
#include <string.h>

static const char *why_not_portable(const struct kernel *kernel, const struct binding *binding)
{
    if (!binding || binding->why_unchecked)
        return "it runs unchecked";
    for (cl_uint i = 0; i < kernel->argument_count; i++)
        if (kernel->arguments[i].state != ARGUMENT_VALUE || kernel->arguments[i].setter ||
            kernel_parameter(kernel, i)->takes == TAKES_OTHER)
            return "an argument is SVM, a pipe or a queue";
    return kernel->settings ? "it may reach SVM" : NULL;
}

/* This needs the kernel's lock. */
static cl_int take_arguments(struct snapshot *snapshot, const struct kernel *kernel)
{
    struct pool *pool = &snapshot->pool;
    snapshot->values = pool_new(pool, (kernel->argument_count + 1) * sizeof *snapshot->values);
    snapshot->written = pool_new(pool, (kernel->argument_count + 1) * sizeof *snapshot->written);
    for (cl_uint i = 0; !pool->failed && i < kernel->argument_count; i++) {
        const struct argument *argument = &kernel->arguments[i];
        struct bytes *value = &snapshot->values[i];
        *value = (struct bytes){argument->has_bytes ? pool_new(pool, argument->size) : NULL,
                                argument->size};
        if (value->at)
            memcpy(value->at, argument->bytes, value->size);
    }
    return pool->failed ? CL_OUT_OF_HOST_MEMORY : launch_memory_find(&snapshot->memory, kernel);
}

/* The host's flags do not count, since a write to a read-only buffer is a fault to capture. The
 * footprints may lack a write, so they only add to what the type says. */
static bool may_write(const struct kernel_entry *entry, unsigned index)
{
    const char *type = entry->parameters.at[index].type;
    EACH_IN (footprint, entry->footprints)
        if (footprint->parameter == index && footprint->mode & WRITES)
            return true;
    return !strstr(type, "__read_only ") && !strstr(type, "__constant ") &&
           fnmatch("const *[*]*", type, 0);
}

/* Returns the size of all the pieces. */
static uint64_t choose_pieces(const struct snapshot *snapshot)
{
    const struct launch_memory *memory = &snapshot->memory;
    uint64_t size = 0;
    for (size_t i = 0; i < memory->piece_count; i++) {
        memory->pieces[i].writable = false;
        size += memory->pieces[i].end - memory->pieces[i].start;
    }
    for (unsigned i = 0; i < memory->argument_count; i++)
        if (memory->arguments[i].piece)
            memory->arguments[i].piece->writable |= may_write(snapshot->entry, i);
    return size;
}

static cl_int take_written(struct snapshot *snapshot, size_t index, cl_command_queue queue)
{
    const struct piece *piece = &snapshot->memory.pieces[index];
    size_t size = piece->end - piece->start;
    cl_int status = CL_SUCCESS;
    cl_mem shadow = piece->is_image
                        ? NULL
                        : shadow_take(storage_find(piece->whole),
                                      (struct shadow_turn){.queue = queue}, false, &status);
    if (!shadow)
        return status;
    unsigned char *bytes = snapshot->written[index] = pool_new(&snapshot->pool, size);
    status = bytes ? next.clEnqueueReadBuffer(queue, shadow, CL_TRUE, piece->start, size, bytes, 0,
                                              NULL, NULL)
                   : CL_OUT_OF_HOST_MEMORY;
    next.clReleaseMemObject(shadow);
    for (size_t i = 0; !status && i < size; i++)
        bytes[i] = !bytes[i];
    return status;
}

const char *snapshot_take(struct snapshot *snapshot, const struct launch *launch)
{
    struct kernel *kernel = launch->command.kernel;
    cl_int status = CL_SUCCESS;
    pthread_mutex_lock(&kernel->lock);
    arguments_supply_assert_params(kernel);
    const struct binding *binding = kernel_binding(kernel, launch->command.ledger->device);
    const char *why_not = why_not_portable(kernel, binding);
    if (!why_not) {
        snapshot->twin = binding->twin;
        snapshot->entry = binding->plan->entry;
        status = take_arguments(snapshot, kernel);
    }
    pthread_mutex_unlock(&kernel->lock);
    if (!why_not && !status &&
        choose_pieces(snapshot) + tally->captured_bytes > options.capture_limit)
        why_not = PAST_CAPTURE_LIMIT;
    if (!why_not && !status)
        status = launch_memory_save(&snapshot->memory, &launch->command);
    /* Without that check nobody notes the writes, so every shadow would say "unwritten". */
    size_t shadowed = options.checks & kind_bit(KIND_UNINIT) ? snapshot->memory.piece_count : 0;
    for (size_t i = 0; !why_not && !status && i < shadowed; i++)
        status = take_written(snapshot, i, launch->command.queue);
    return status ? classert_error_name(status) : why_not;
}

void snapshot_free(struct snapshot *snapshot)
{
    launch_memory_free(&snapshot->memory);
    pool_free(&snapshot->pool);
}

/* The host's own object is read through a copy, since the host may have forbidden reads. */
unsigned char *snapshot_read(const struct snapshot *snapshot, const struct piece *piece,
                             bool before, cl_int *status)
{
    if (before && piece->saved)
        return piece_read(&snapshot->memory, piece, piece->saved, status);
    cl_mem copy = piece_copy(&snapshot->memory, piece, NULL, status);
    if (!copy)
        return NULL;
    unsigned char *bytes = piece_read(&snapshot->memory, piece, copy, status);
    next.clReleaseMemObject(copy);
    return bytes;
}
