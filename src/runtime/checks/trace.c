#include "runtime/checks/trace.h"

#include "OpenCL/trace/layout.h"
#include "runtime/checks/checks.h"
#include "runtime/collect/ledger.h"

void tracing_clear(struct tracing *tracing)
{
    if (tracing->buffer)
        next.clReleaseMemObject(tracing->buffer);
    instrumented_drop(tracing->program);
    trace_buffer_free(&tracing->copy);
    *tracing = (struct tracing){.copy = tracing->copy};
}

static unsigned choose_setting(const struct launch *launch, const struct check_entry *entry,
                               cl_ulong *spare)
{
    (void)entry;
    (void)spare;
    const struct tracing *tracing = launch->states[KIND_TRACE];
    unsigned setting = launch->is_replay ? CLASSERT_RUNS_AGAIN : 0;
    for (size_t i = 0; tracing && i < tracing->copy.count; i++)
        if (tracing->copy.orders[i].stop.sort != STOP_NEVER)
            return setting;
    return setting | CLASSERT_NEVER_STOPS;
}

static unsigned common_setting(unsigned built, unsigned wanted)
{
    return wanted & (built | CLASSERT_RUNS_AGAIN);
}

/* The head goes by way of a buffer of its own, so that nothing has to wait for a write. */
static cl_int make_buffer(struct tracing *tracing, const struct ledger *ledger, cl_event *prepared)
{
    const size_t word = sizeof(uint64_t), head_size = tracing->copy.head_words * word;
    cl_event earlier = prepared ? *prepared : NULL;
    cl_int status;
    cl_mem head = next.clCreateBuffer(ledger->context, CL_MEM_COPY_HOST_PTR, head_size,
                                      tracing->copy.words, &status);
    if (!head)
        return status;
    tracing->buffer = next.clCreateBuffer(ledger->context, CL_MEM_READ_WRITE,
                                          tracing->copy.all_words * word, NULL, &status);
    if (!status)
        status = next.clEnqueueCopyBuffer(ledger->queue, head, tracing->buffer, 0, 0, head_size,
                                          earlier != NULL, earlier ? &earlier : NULL, prepared);
    if (!status && earlier)
        next.clReleaseEvent(earlier);
    next.clReleaseMemObject(head);
    return status;
}

static cl_int start(struct tracing *tracing, const struct launch *launch, cl_event *prepared)
{
    const struct binding *binding = launch->binding;
    tracing_clear(tracing);
    tracing->program = instrumented_hold(binding->twin->instrumented);
    tracing->kernel = binding->plan->entry;
    return trace_buffer_start(&tracing->copy, binding->twin->table)
               ? make_buffer(tracing, launch->command.ledger, prepared)
               : CL_OUT_OF_HOST_MEMORY;
}

static cl_int pass_arguments(struct launch *launch, const struct passing *passing)
{
    struct tracing *tracing = launch->states[KIND_TRACE];
    const cl_ulong count = tracing ? tracing->copy.count : 0;
    cl_int status = tracing ? start(tracing, launch, passing->prepared) : CL_SUCCESS;
    if (!status)
        status = next.clSetKernelArg(passing->kernel, passing->index, sizeof(cl_mem),
                                     tracing ? &tracing->buffer : &passing->stand_in);
    return status ? status
                  : next.clSetKernelArg(passing->kernel, passing->index + 1, sizeof count, &count);
}

const struct host_check trace_check = {.kind = KIND_TRACE,
                                       .choose_setting = choose_setting,
                                       .pass_arguments = pass_arguments,
                                       .common_setting = common_setting};
