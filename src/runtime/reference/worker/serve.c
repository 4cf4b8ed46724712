/* The reference worker's work: it sets a launch up as the host had it, and then replays that. */
#include "base/files.h"
#include "base/messages.h"
#include "classert.h"
#include "runtime/commands/queues.h"
#include "runtime/process.h"
#include "runtime/reference/worker/limits.h"
#include "runtime/trace/traced.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* The objects of one launch. Starts zeroed. */
struct setup {
    unsigned char *data; /* the shared file, up to the trace */
    struct kernel *kernel;
    cl_kernel handle;
    void **pieces; /* each is a cl_mem or SVM */
    cl_mem *parts;
    cl_sampler *samplers;
};

static void tell(const struct errand *errand, enum news news)
{
    message_send(REFERENCE_CHANNEL, &launch_reply_schema,
                 &(struct launch_reply){.news = news, .device = errand->reply.device});
}

static bool check(struct errand *errand, cl_int status, const char *what)
{
    return !status ||
           errand_fail(errand, NEWS_CANNOT, "%s there: %s", what, classert_error_name(status));
}

static bool make_kernel(struct errand *errand, struct setup *setup, cl_program program)
{
    const struct launch_order *order = errand->order;
    cl_int status;
    setup->handle = clCreateKernel(program, order->kernel, &status);
    if (!check(errand, status, "the kernel cannot be made"))
        return false;
    setup->kernel = kernel_find(setup->handle);
    const struct binding *binding =
        setup->kernel ? kernel_binding(setup->kernel, errand->station->device) : NULL;
    if (!binding || binding->why_unchecked)
        return errand_fail(errand, NEWS_CANNOT, "it cannot be followed there: %s",
                           binding ? binding->why_unchecked : NO_MEMORY);
    const struct kernel_entry *entry = binding->plan->entry;
    bool is_same = entry->parameters.count == order->arguments.count;
    for (size_t i = 0; is_same && i < order->arguments.count; i++)
        is_same = !strcmp(parameter_signature(binding->twin->table, &entry->parameters.at[i]).text,
                          order->arguments.at[i].type);
    return is_same || errand_fail(errand, NEWS_CANNOT, "its parameters have other types there");
}

static void *make_svm(const struct station *station, const void *bytes, size_t size, cl_int *status)
{
    cl_device_svm_capabilities can = 0;
    clGetDeviceInfo(station->device, CL_DEVICE_SVM_CAPABILITIES, sizeof can, &can, NULL);
    void *svm = can ? clSVMAlloc(station->context, CL_MEM_READ_WRITE, size, 0) : NULL;
    *status = svm   ? clEnqueueSVMMemcpy(station->queue, CL_TRUE, svm, bytes, size, 0, NULL, NULL)
              : can ? CL_MEM_OBJECT_ALLOCATION_FAILURE
                    : CL_INVALID_OPERATION;
    return svm;
}

static void *make_piece(const struct errand *errand, const struct piece_order *piece, void *bytes,
                        cl_int *status)
{
    if (piece->needs_svm)
        return make_svm(errand->station, bytes, piece->size, status);
    cl_context context = errand->station->context;
    const cl_image_format format = {piece->channel_order, piece->channel_type};
    const cl_image_desc shape = {.image_type = piece->image_type,
                                 .image_width = piece->width,
                                 .image_height = piece->height,
                                 .image_depth = piece->depth,
                                 .image_array_size = piece->array_size};
    return piece->image_type
               ? clCreateImage(context, CL_MEM_COPY_HOST_PTR, &format, &shape, bytes, status)
               : clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, piece->size, bytes, status);
}

static cl_int set_argument(const struct errand *errand, struct setup *setup, cl_uint index)
{
    const struct argument_order *argument = &errand->order->arguments.at[index];
    const enum takes takes = kernel_parameter(setup->kernel, index)->takes;
    cl_mem object = argument->piece < 0 ? NULL : setup->pieces[argument->piece];
    cl_int status = CL_SUCCESS;
    if (object && errand->order->pieces.at[argument->piece].needs_svm)
        return clSetKernelArgSVMPointer(setup->handle, index,
                                        (char *)setup->pieces[argument->piece] + argument->skipped);
    if (object && argument->size != errand->order->pieces.at[argument->piece].size)
        object = setup->parts[index] =
            clCreateSubBuffer(object, 0, CL_BUFFER_CREATE_TYPE_REGION,
                              &(cl_buffer_region){argument->start, argument->size}, &status);
    if (takes == TAKES_SAMPLER)
        setup->samplers[index] = clCreateSampler(errand->station->context, argument->normalized,
                                                 argument->addressing, argument->filter, &status);
    if (status)
        return status;
    if (takes == TAKES_VALUE || takes == TAKES_LOCAL)
        return clSetKernelArg(setup->handle, index, argument->size,
                              takes == TAKES_VALUE ? setup->data + argument->start : NULL);
    return clSetKernelArg(setup->handle, index, sizeof(cl_mem),
                          takes == TAKES_SAMPLER ? (void *)&setup->samplers[index] : &object);
}

static bool set_arguments(struct errand *errand, struct setup *setup)
{
    const struct launch_order *order = errand->order;
    const size_t room = (order->arguments.count + 1) * sizeof(void *);
    void *data =
        mmap(NULL, order->trace_words, PROT_READ | PROT_WRITE, MAP_SHARED, REFERENCE_DATA, 0);
    setup->data = data == MAP_FAILED ? NULL : data;
    setup->pieces = pool_new(&errand->pool, room);
    setup->parts = pool_new(&errand->pool, room);
    setup->samplers = pool_new(&errand->pool, room);
    cl_int status = setup->data && !errand->pool.failed ? CL_SUCCESS : CL_OUT_OF_HOST_MEMORY;
    for (size_t i = 0; !status && i < order->pieces.count; i++)
        setup->pieces[i] = make_piece(errand, &order->pieces.at[i],
                                      setup->data + order->pieces.at[i].input, &status);
    for (cl_uint i = 0; !status && i < order->arguments.count; i++)
        status = set_argument(errand, setup, i);
    return check(errand, status, "an argument cannot be made");
}

static void release(const struct errand *errand, const struct setup *setup)
{
    if (setup->handle)
        clReleaseKernel(setup->handle);
    for (size_t i = 0; !errand->pool.failed && setup->pieces && i < errand->order->arguments.count;
         i++) {
        if (setup->samplers[i])
            clReleaseSampler(setup->samplers[i]);
        if (setup->parts[i])
            clReleaseMemObject(setup->parts[i]);
        if (setup->pieces[i] && errand->order->pieces.at[i].needs_svm)
            clSVMFree(errand->station->context, setup->pieces[i]);
        else if (setup->pieces[i])
            clReleaseMemObject(setup->pieces[i]);
    }
    if (setup->data)
        munmap(setup->data, errand->order->trace_words);
}

static struct place keep_place(struct errand *errand, const struct location *at)
{
    const bool has_no_file = at->in_program.file || *at->file == '<';
    return (struct place){has_no_file ? "" : pool_copy(&errand->pool, at->file),
                          at->in_program.file ? at->in_program.line : at->line,
                          pool_copy(&errand->pool, at->source)};
}

static void keep_first_fault(const struct fault *fault, bool is_first, void *data)
{
    struct errand *errand = data;
    (void)is_first;
    if (errand->reply.place.file || kinds[fault->kind].status == NO_FAULT)
        return;
    const bool has_two = fault->other.message, swaps = has_two && fault->other.access == READS;
    errand->reply.place = keep_place(errand, swaps ? &fault->other.at : &fault->at);
    if (has_two)
        errand->reply.other_place = keep_place(errand, swaps ? &fault->at : &fault->other.at);
    errand->reply.kind = fault->kind;
    errand->reply.words = pool_copy(&errand->pool, fault->message);
}

static const char *send_traces(struct errand *errand, const struct tracing *tracing)
{
    const struct trace_buffer *buffer = &tracing->copy;
    errand->reply.table = tracing->program->table;
    return lseek(REFERENCE_DATA, (off_t)errand->order->trace_words, SEEK_SET) >= 0 &&
                   file_write(REFERENCE_DATA, buffer->words, buffer->all_words * sizeof(uint64_t))
               ? NULL
               : NO_MEMORY;
}

static const char *run_twin(struct errand *errand, const struct replay *replay,
                            struct copies *results)
{
    const struct way *way = &errand->order->way;
    const unsigned checks = way->has_noise ? kind_bit(KIND_ROUNDING) : 0;
    struct traced traced;
    traced_start(&traced, replay->launch);
    traced.tracing.copy.bytes = way->trace_bytes;
    EACH_IN (trace, way->traces)
        *traced_add(&traced) = *trace;
    traced.rerun.checks = options.checks | checks;
    traced.rerun.states[KIND_ROUNDING] = way->has_noise ? (void *)&way->noise : NULL;
    if (way->is_checked)
        traced.rerun.watcher = (struct report_watcher){.see = keep_first_fault, .data = errand};
    const char *why_not = way->traces.count ? traced_replay(&traced, replay, checks, results)
                                            : replay_run(replay, &traced.rerun, results);
    if (!why_not && way->traces.count)
        why_not = send_traces(errand, &traced.tracing);
    why_not = pool_copy(&errand->pool, why_not);
    traced_free(&traced);
    return why_not;
}

static void send_results(struct errand *errand, const struct setup *setup, struct copies *results)
{
    const struct launch_order *order = errand->order;
    cl_int status = CL_SUCCESS;
    for (size_t i = 0; !status && i < order->arguments.count; i++) {
        const struct argument_order *argument = &order->arguments.at[i];
        const size_t start = argument->piece < 0 ? 0 : order->pieces.at[argument->piece].results;
        const unsigned char *bytes =
            start ? copies_read(results, &results->memory->arguments[i], &status) : NULL;
        if (bytes)
            memcpy(setup->data + start + argument->start, bytes, argument->size);
    }
    check(errand, status, "its results cannot be read");
}

static void run(struct errand *errand, const struct setup *setup)
{
    const struct launch_order *order = errand->order;
    static uint64_t launches;
    const struct launch launch = {.command = {.call = "clEnqueueNDRangeKernel",
                                              .queue = errand->station->queue,
                                              .ledger = queue_open_ledger(errand->station->queue),
                                              .kernel = setup->kernel},
                                  .handle = setup->handle,
                                  .dimensions = (cl_uint)order->global.count,
                                  .offset = order->offset.count ? order->offset.at : NULL,
                                  .global = order->global.at,
                                  .local = order->local.count ? order->local.at : NULL,
                                  .number = ++launches};
    struct replay replay = {0};
    struct copies results = {0};
    const bool is_twin = order->way.is_checked || order->way.has_noise || order->way.traces.count;
    const char *why_not = launch.command.ledger ? replay_prepare(&replay, &launch, NO_WRITABILITY)
                                                : NO_MEMORY,
               *error = NULL;
    tell(errand, NEWS_LAUNCHING);
    if (!why_not && is_twin)
        why_not = run_twin(errand, &replay, &results);
    else if (!why_not)
        error = replay_run(&replay, NULL, &results);
    if (error)
        limits_explain_refusal(errand, setup->kernel, error);
    else if (why_not)
        errand_fail(errand, NEWS_CANNOT, "%s", why_not);
    else
        send_results(errand, setup, &results);
    copies_free(&results);
    replay_close(&replay);
}

static void carry_out(struct errand *errand)
{
    cl_program program = NULL;
    if (station_open(errand)) {
        tell(errand, NEWS_BUILDING);
        program = station_program(errand);
    }
    struct setup setup = {0};
    if (program && make_kernel(errand, &setup, program) && limits_allow_memory(errand) &&
        set_arguments(errand, &setup) && limits_allow_launch(errand, setup.kernel))
        run(errand, &setup);
    /* The reply may point into the kernel's twin. */
    message_send(REFERENCE_CHANNEL, &launch_reply_schema, &errand->reply);
    release(errand, &setup);
}

__attribute__((visibility("default"))) void classert_private_serve(void);

void classert_private_serve(void)
{
    static struct station station;
    struct launch_order *order;
    while ((order = message_receive(REFERENCE_CHANNEL, &launch_order_schema))) {
        struct errand errand = {.station = &station, .order = order};
        carry_out(&errand);
        pool_free(&errand.pool);
        schema_drop(order);
    }
}
