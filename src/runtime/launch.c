#include "runtime/launch.h"

#include "classert.h"
#include "report/report.h"
#include "runtime/arguments.h"
#include "runtime/choice.h"
#include "runtime/collect.h"
#include "runtime/gates.h"
#include "runtime/misuse.h"
#include "runtime/process.h"
#include "runtime/queues.h"
#include "runtime/unchecked.h"
#include "runtime/waits.h"
#include "sites/layout.h"

#include <stdlib.h>
#include <string.h>

/* The host's call. */
struct call {
    cl_command_queue queue;
    cl_kernel kernel;
    bool is_task;
    cl_uint dimensions;
    const size_t *offset, *global, *local;
    cl_uint waits;
    const cl_event *wait_list;
    cl_event *event;
};

struct launch {
    struct call call;
    struct kernel *kernel;
    struct queue *queue;
    struct binding *binding;
    uint64_t number;
    char excuse[512]; /* why the original runs unchecked, or empty */
};

static atomic_uint_least64_t launches;

static cl_int enqueue(const struct call *call)
{
    if (call->is_task)
        return next.clEnqueueTask(call->queue, call->kernel, call->waits, call->wait_list,
                                  call->event);
    return next.clEnqueueNDRangeKernel(call->queue, call->kernel, call->dimensions, call->offset,
                                       call->global, call->local, call->waits, call->wait_list,
                                       call->event);
}

/* With one more event to wait for. */
static cl_int enqueue_after(struct call call, cl_event earlier)
{
    cl_event *events = calloc(call.waits + 1, sizeof(cl_event));
    if (!events)
        return CL_OUT_OF_HOST_MEMORY;
    if (call.waits)
        memcpy(events, call.wait_list, call.waits * sizeof(cl_event));
    events[call.waits++] = earlier;
    call.wait_list = events;
    cl_int status = enqueue(&call);
    free(events);
    return status;
}

static cl_int set_log(const struct kernel *kernel, struct instance *instance, const struct log *log)
{
    uint64_t serial = log ? log->serial : UINT64_MAX;
    cl_mem buffers[] = {log ? log->buffer : NULL, log ? log->bell.buffer : NULL};
    cl_int status = CL_SUCCESS;
    for (cl_uint i = 0; instance->log != serial && !status && i < 2; i++)
        status = next.clSetKernelArg(instance->handle, kernel->argument_count + i, sizeof(cl_mem),
                                     &buffers[i]);
    instance->log = status ? 0 : serial;
    return status;
}

/* With no log, the variant has no guard that would read the launch's words. */
static cl_int set_hidden(const struct launch *launch, struct instance *instance, struct log *log,
                         const struct need *need)
{
    const struct kernel *kernel = launch->kernel;
    if (!log && instance->log == UINT64_MAX)
        return CL_SUCCESS;
    cl_ulong words[CLASSERT_LAUNCH_WORDS + 2 * (size_t)kernel->argument_count];
    size_t count = CLASSERT_LAUNCH_WORDS;
    memset(words, 0, sizeof words);
    if (log && !log_admit(log, need, words))
        return CL_OUT_OF_HOST_MEMORY;
    words[CLASSERT_LAUNCH_NUMBER] = launch->number;
    words[CLASSERT_OPEN_WORLD] =
        kernel->settings || svm_in_use() || arguments_any_unbounded(kernel);
    for (cl_uint i = 0; i < kernel->argument_count; i++) {
        enum takes takes = kernel->plan->parameters[i].takes;
        const struct extent *extent = &kernel->arguments[i].extent;
        if (takes != TAKES_BUFFER && takes != TAKES_LOCAL)
            continue;
        words[count++] = extent->size;
        words[count++] = extent->offset << 8 | extent->flags >> CLASSERT_FLAG_SHIFT;
    }
    cl_int status = next.clSetKernelArg(instance->handle, kernel->argument_count + 2,
                                        count * sizeof *words, words);
    return status ? status : set_log(kernel, instance, log);
}

static cl_int enqueue_variant(struct launch *launch, const struct variant *variant)
{
    cl_int status;
    struct instance *instance = kernel_instance(launch->kernel, variant, &status);
    if (!instance || (status = arguments_pass(launch->kernel, instance)))
        return status;
    struct queue *queue = launch->queue;
    const struct binding *binding = launch->binding;
    struct need need = {binding->twin->table,
                        binding->plan->entry,
                        binding->twin->site_count,
                        binding->plan->prints ? options.print_buffer / sizeof(uint64_t) : 0,
                        launch->call.waits,
                        launch->call.wait_list};
    struct call call = launch->call;
    cl_event own_event = NULL;
    call.kernel = instance->handle;
    bool records =
        !binding->verdict.all_proved || !twin_drops_all(binding->twin, variant, binding->proofs);
    if (records && queue->out_of_order && !call.event)
        call.event = &own_event;
    pthread_mutex_lock(&queue->lock);
    struct log *log = records ? queue_take_log(queue, &need, &status) : NULL;
    if (!status)
        status = set_hidden(launch, instance, log, &need);
    if (!status)
        status =
            queue->out_of_order && log && log->end ? enqueue_after(call, log->end) : enqueue(&call);
    if (!status && log)
        log_set_waits(log, &need);
    if (!status) {
        queue_add_launch(queue, log, call.event ? *call.event : NULL, launch->kernel->name,
                         launch->number);
    }
    pthread_mutex_unlock(&queue->lock);
    if (own_event)
        next.clReleaseEvent(own_event);
    return status;
}

/* On NVIDIA a twin may need more registers than the host's work-group leaves it. */
static const struct variant *with_fewer_registers(const struct launch *launch)
{
    enum { REGISTERS_PER_BLOCK_NV = 0x4002, WARP = 32, MOST_REGISTERS = 255 };
    const struct binding *binding = launch->binding;
    const size_t *local = binding->geometry.local;
    size_t items =
        (local[0] * local[1] * local[2] + 4 * (size_t)WARP - 1) / (4 * (size_t)WARP) * 4 * WARP;
    cl_uint registers;
    if (!items || table_flag(binding->twin->table, "stateful") ||
        next.clGetDeviceInfo(binding->device, REGISTERS_PER_BLOCK_NV, sizeof registers, &registers,
                             NULL) ||
        registers / items > MOST_REGISTERS || registers / items < WARP)
        return NULL;
    return twin_limited(binding->twin, binding->plan, binding->proofs,
                        (unsigned)(registers / items) & ~7U);
}

static bool run_twin(struct launch *launch, const struct variant *variant)
{
    if (variant && !variant->program) {
        snprintf(launch->excuse, sizeof launch->excuse, "%s",
                 variant->refusal ? variant->refusal : NO_MEMORY);
        return false;
    }
    cl_int status = variant ? enqueue_variant(launch, variant) : CL_OUT_OF_HOST_MEMORY;
    if ((status == CL_OUT_OF_RESOURCES || status == CL_INVALID_WORK_GROUP_SIZE) &&
        (variant = with_fewer_registers(launch)) && variant->program) {
        launch->binding->settled = variant;
        status = enqueue_variant(launch, variant);
    }
    if (status)
        snprintf(launch->excuse, sizeof launch->excuse,
                 "its instrumented twin could not be launched: %s", classert_error_name(status));
    return !status;
}

static struct geometry_of_launch geometry_of(const struct call *call)
{
    struct geometry_of_launch geometry = {{0, 0, 0}, {1, 1, 1}, {1, 1, 1}};
    for (cl_uint axis = 0; axis < call->dimensions; axis++) {
        geometry.offset[axis] = call->offset ? call->offset[axis] : 0;
        geometry.global[axis] = call->global[axis];
        geometry.local[axis] = call->local ? call->local[axis] : 0;
    }
    return geometry;
}

static const char *obstacle_of(const struct launch *launch)
{
    const struct kernel *kernel = launch->kernel;
    if (!launch->binding)
        return NO_MEMORY;
    if (launch->binding->obstacle)
        return launch->binding->obstacle;
    for (cl_uint i = 0; i < kernel->argument_count; i++)
        if (kernel->arguments[i].state != ARGUMENT_VALUE)
            return "an argument is unset, or is no buffer";
    return NULL;
}

/* Returns whether a twin was enqueued. If not, the original is to run. */
static bool try_twin(struct launch *launch)
{
    const char *obstacle = obstacle_of(launch);
    if (obstacle) {
        snprintf(launch->excuse, sizeof launch->excuse, "%s", obstacle);
        return false;
    }
    struct geometry_of_launch geometry = geometry_of(&launch->call);
    const struct variant *variant;
    return choose_variant(launch->kernel, launch->binding, &geometry, &variant) &&
           run_twin(launch, variant);
}

/* This also gives the host the driver's own error for a launch that is wrong. */
static cl_int run_original(struct launch *launch)
{
    pthread_mutex_lock(&launch->queue->lock);
    cl_int status = enqueue(&launch->call);
    if (!status)
        queue_add_launch(launch->queue, NULL, launch->call.event ? *launch->call.event : NULL,
                         launch->kernel->name, launch->number);
    pthread_mutex_unlock(&launch->queue->lock);
    return status;
}

static void count_checked(const struct launch *launch)
{
    struct program *program = launch->kernel->program;
    if (program->counted || atomic_exchange(&program->counted, true))
        return;
    tally->checked_programs++;
    const json_t *table = launch->binding->twin->table,
                 *accesses = json_object_get(table, "accesses");
    if (options.verbose)
        report_remark(
            "checking %s: %lld accesses checked, %lld proved safe, %lld of unknown origin",
            program->title ? program->title : table_text(table, "program"),
            table_number(accesses, "checked"), table_number(accesses, "proved"),
            table_number(accesses, "unknown"));
}

static cl_int launch_known(struct launch *launch)
{
    struct kernel *kernel = launch->kernel;
    launch->number = ++launches;
    *launch->excuse = 0;
    pthread_mutex_lock(&kernel->lock);
    arguments_supply_protocol(kernel);
    launch->binding = kernel_binding(kernel, launch->queue->device);
    bool twin_ran = kernel->selected && try_twin(launch);
    cl_int status = twin_ran ? CL_SUCCESS : run_original(launch);
    if (status == CL_INVALID_KERNEL_ARGS || (!status && !twin_ran && *launch->excuse))
        misuse_report_unset(kernel, status);
    bool unbounded = arguments_any_unbounded(kernel);
    pthread_mutex_unlock(&kernel->lock);
    if (status)
        return status;
    tally->launches++;
    if (!kernel->selected) {
        tally->skipped_launches++;
    } else if (twin_ran || !*launch->excuse) {
        tally->proved_launches += !twin_ran && options.checks;
        count_checked(launch);
        if (unbounded)
            unchecked_kernel(kernel, false, launch->number,
                             "an argument is neither a buffer nor inside an SVM allocation, so "
                             "its bounds are unknown");
    } else {
        unchecked_kernel(kernel, launch->binding && launch->binding->whole_program, launch->number,
                         launch->excuse);
    }
    return status;
}

static cl_int launch(const struct call *call)
{
    struct launch launch;
    launch.call = *call;
    launch.kernel = kernel_find(call->kernel);
    launch.queue = queue_get(call->queue);
    gates_note(call->waits, call->wait_list);
    collect_at_exit();
    bool well_formed = call->dimensions >= 1 && call->dimensions <= 3 && call->global &&
                       !call->waits == !call->wait_list;
    if (!launch.kernel || !launch.queue || !well_formed) {
        cl_int status = enqueue(call);
        if (!status && well_formed)
            unchecked_unknown("a kernel was launched that could not be kept track of");
        return status;
    }
    cl_int status = launch_known(&launch);
    if (!status && options.sync && !must_not_block && !gates_closed())
        hook_finish(call->queue);
    return status;
}

cl_int hook_enqueue_nd_range_kernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                                    const size_t *offset, const size_t *global, const size_t *local,
                                    cl_uint waits, const cl_event *wait_list, cl_event *event)
{
    return launch(&(struct call){queue, kernel, false, dimensions, offset, global, local, waits,
                                 wait_list, event});
}

cl_int hook_enqueue_task(cl_command_queue queue, cl_kernel kernel, cl_uint waits,
                         const cl_event *wait_list, cl_event *event)
{
    const size_t one = 1;
    return launch(
        &(struct call){queue, kernel, true, 1, NULL, &one, &one, waits, wait_list, event});
}
