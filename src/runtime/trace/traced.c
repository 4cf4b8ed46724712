#include "runtime/trace/traced.h"

#include "OpenCL/trace/layout.h"
#include "classert.h"
#include "runtime/launch/launch.h"
#include "runtime/process.h"

#include <inttypes.h>
#include <string.h>

static atomic_uint_least64_t launches_before;

void traced_restart_numbers(void)
{
    launches_before = launch_count();
}

uint64_t traced_number(const struct launch *launch)
{
    return launch->number - launches_before;
}

void traced_start(struct traced *traced, const struct launch *launch)
{
    *traced = (struct traced){.launch = traced_number(launch), .dimensions = launch->dimensions};
    traced->tracing.copy.orders = traced->orders;
    traced->tracing.copy.bytes = options.trace_buffer;
}

void traced_free(struct traced *traced)
{
    tracing_clear(&traced->tracing);
}

struct trace_order *traced_add(struct traced *traced)
{
    size_t *count = &traced->tracing.copy.count;
    return *count < MOST_TRACED ? memset(&traced->orders[(*count)++], 0, sizeof *traced->orders)
                                : NULL;
}

static cl_int read_words(const struct tracing *tracing, cl_command_queue queue, size_t first,
                         size_t count)
{
    const size_t word = sizeof(uint64_t);
    return count
               ? next.clEnqueueReadBuffer(queue, tracing->buffer, CL_TRUE, first * word,
                                          count * word, tracing->copy.words + first, 0, NULL, NULL)
               : CL_SUCCESS;
}

const char *traced_fetch(struct traced *traced, cl_command_queue queue)
{
    struct tracing *tracing = &traced->tracing;
    cl_int status = read_words(tracing, queue, 0, tracing->copy.head_words);
    for (size_t i = 0; !status && i < tracing->copy.count; i++) {
        const struct trace_progress progress = trace_buffer_progress(&tracing->copy, i);
        status =
            read_words(tracing, queue, progress.first_word, progress.used * CLASSERT_SLOT_WORDS);
    }
    next.clReleaseMemObject(tracing->buffer);
    tracing->buffer = NULL;
    return status ? classert_error_name(status) : NULL;
}

const char *traced_replay(struct traced *traced, const struct replay *replay, unsigned checks,
                          struct copies *results)
{
    traced->rerun.checks = (options.checks & ~kinds_with(IN_ALL)) | checks | kind_bit(KIND_TRACE);
    traced->rerun.states[KIND_TRACE] = &traced->tracing;
    const char *why_not = replay_run(replay, &traced->rerun, results);
    return why_not ? why_not : traced_fetch(traced, replay->memory.queue);
}

struct trace traced_decode(const struct traced *traced, size_t order)
{
    const struct tracing *tracing = &traced->tracing;
    struct trace trace = {.table = tracing->program->table, .program = tracing->program->name};
    struct fault *heading = &trace.heading;
    *heading = fault_new(KIND_TRACE, trace.program, &tracing->kernel->place, tracing->kernel->name);
    heading->launch = traced->launch;
    heading->item.dimensions = traced->dimensions;
    memcpy(heading->item.global, traced->orders[order].item, sizeof heading->item.global);
    fault_say(heading, "trace of work-item %s in launch %" PRIu64 " of %s",
              ids_text(heading->item.global, traced->dimensions).text, heading->launch,
              heading->kernel);
    trace_decode(&trace, &tracing->copy, order);
    return trace;
}

struct trace_order order_for_writers(const char *buffer, size_t offset, size_t size)
{
    return (struct trace_order){.is_for_all = true,
                                .stop = {.sort = STOP_AT_ACCESS,
                                         .access = WRITES,
                                         .object = buffer,
                                         .start = (long long)offset,
                                         .end = (long long)(offset + size)}};
}

const char *traced_find_writers(struct traced *traced, const struct replay *replay,
                                cl_uint argument, size_t offset, size_t size,
                                struct writers *writers)
{
    struct copies results = {0};
    *traced_add(traced) =
        order_for_writers(replay->plan->entry->parameters.at[argument].name, offset, size);
    const char *why_not = traced_replay(traced, replay, 0, &results);
    if (!why_not) {
        const struct trace_progress progress = trace_buffer_progress(&traced->tracing.copy, 0);
        writers->count = progress.stopped;
        memcpy(writers->first, progress.item, sizeof writers->first);
    }
    copies_free(&results);
    return why_not;
}
