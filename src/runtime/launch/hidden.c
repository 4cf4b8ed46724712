#include "runtime/launch/hidden.h"

#include "report/picture.h"
#include "runtime/checks/checks.h"
#include "runtime/collect/ledger.h"
#include "runtime/process.h"
#include "sites/layout.h"

static cl_int set(const struct kernel *kernel, const struct instance *instance, cl_uint which,
                  size_t size, const void *value)
{
    return next.clSetKernelArg(instance->handle, kernel->argument_count + which, size, value);
}

static cl_int set_addresses(const struct kernel *kernel, const struct instance *instance,
                            const struct log *log)
{
    cl_ulong address = log ? (uintptr_t)log->fixed.block->address : 0;
    cl_ulong bell = log && log->bell.buffer ? (uintptr_t)log->bell.word : address;
    cl_int status = set(kernel, instance, CLASSERT_LOG_ARGUMENT, sizeof address, &address);
    return status ? status : set(kernel, instance, CLASSERT_BELL_ARGUMENT, sizeof bell, &bell);
}

static cl_int set_buffers(const struct kernel *kernel, const struct instance *instance,
                          const struct log *log)
{
    cl_mem buffer = log ? log->buffer : NULL;
    /* quirks.h: NULL BUFFER */
    cl_mem bell = log && log->bell.buffer ? log->bell.buffer : buffer;
    cl_int status = set(kernel, instance, CLASSERT_LOG_ARGUMENT, sizeof(cl_mem), &buffer);
    return status ? status : set(kernel, instance, CLASSERT_BELL_ARGUMENT, sizeof(cl_mem), &bell);
}

static cl_int set_log(const struct launch *launch, struct instance *instance, const struct log *log)
{
    uint64_t serial = log ? log->serial : UINT64_MAX;
    if (instance->log == serial)
        return CL_SUCCESS;
    cl_int status = launch->binding->facts.passes_addresses
                        ? set_addresses(launch->command.kernel, instance, log)
                        : set_buffers(launch->command.kernel, instance, log);
    instance->log = status ? 0 : serial;
    return status;
}

static void describe_arguments(const struct kernel *kernel, struct instance *instance)
{
    cl_ulong *words = instance->words;
    size_t pointers = 0, samplers = 0;
    words[CLASSERT_SAMPLERS] = 0;
    for (cl_uint i = 0; i < kernel->argument_count; i++) {
        enum takes takes = kernel_parameter(kernel, i)->takes;
        if (takes == TAKES_SAMPLER && samplers < CLASSERT_MOST_SAMPLERS)
            words[CLASSERT_SAMPLERS] |= (cl_ulong)kernel->arguments[i].extent.flags
                                        << CLASSERT_SAMPLER_SHIFT(samplers++);
        if (takes != TAKES_BUFFER && takes != TAKES_LOCAL)
            continue;
        const struct extent *extent = &kernel->arguments[i].extent;
        cl_ulong *own = words + CLASSERT_WORDS_FOR(pointers);
        own[CLASSERT_POINTER_SIZE] = extent->size;
        own[CLASSERT_POINTER_PLACE] = CLASSERT_PLACE(extent->offset, extent->flags);
        pointers++;
    }
    instance->word_count = CLASSERT_WORDS_FOR(pointers);
}

cl_int hidden_set(const struct launch *launch, struct instance *instance, const struct log *log,
                  const struct region *region)
{
    const struct kernel *kernel = launch->command.kernel;
    cl_ulong *words = instance->words;
    /* With no guard, nothing reads the launch argument, so its last value will do. */
    if (!log && instance->log == UINT64_MAX)
        return CL_SUCCESS;
    if (instance->shape != launch->binding->shape)
        describe_arguments(kernel, instance);
    instance->shape = launch->binding->shape;
    words[CLASSERT_LAUNCH_NUMBER] = launch->number;
    words[CLASSERT_FIRST_SLOT] = log ? region->first_slot : 0;
    words[CLASSERT_LINES_START] = log ? log->lines_start : 0;
    words[CLASSERT_LINES_ROOM] = log ? log->line_room : 0;
    if (options.page) {
        struct picture_grids grids =
            picture_grids(launch->dimensions, launch->global, launch->local);
        words[CLASSERT_FIRST_SLOT] |= (cl_ulong)grids.launch << 32;
        words[CLASSERT_LINES_ROOM] |= (cl_ulong)grids.group << 32;
    }
    /* The samplers' modes share this word. */
    words[CLASSERT_LAUNCH_FLAGS] =
        (words[CLASSERT_LAUNCH_FLAGS] & ~(cl_ulong)UINT32_MAX) |
        (kernel->exec_infos || kernel->unbounded_count || svm_in_use() ? CLASSERT_OPEN_WORLD : 0) |
        (launch->binding->is_on_trial ? CLASSERT_ON_TRIAL : 0);
    cl_int status = set(kernel, instance, CLASSERT_LAUNCH_ARGUMENT,
                        instance->word_count * sizeof *words, words);
    return status ? status : set_log(launch, instance, log);
}

/* Launches that share a scratch must not overlap. On an in-order queue none do, and on any other
 * those that share a log do not. */
cl_int hidden_set_for_checks(struct launch *launch, const struct instance *instance,
                             struct log *log, cl_event *prepared)
{
    struct ledger *ledger = launch->command.ledger;
    struct passing passing = {.kernel = instance->handle,
                              .index = launch->command.kernel->argument_count +
                                       CLASSERT_LAUNCH_ARGUMENT + 1,
                              .stand_in = log ? log->buffer : NULL,
                              .prepared = ledger->out_of_order ? prepared : NULL};
    if (ledger->out_of_order && log && (*prepared = log->end))
        next.clRetainEvent(*prepared);
    EACH_IN (entry, launch->binding->plan->entry->checks) {
        passing.entry = entry;
        passing.setting = instance->variant->form.settings[entry->kind];
        passing.scratch =
            !log ? NULL : &(ledger->out_of_order ? log->scratches : ledger->scratches)[entry->kind];
        cl_int status = checks_pass_arguments(launch, &passing);
        if (status)
            return status;
        passing.index += entry->arguments;
    }
    return CL_SUCCESS;
}
