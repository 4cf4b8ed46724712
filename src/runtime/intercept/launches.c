#include "runtime/intercept/launches.h"

#include "runtime/capture/capture.h"
#include "runtime/compare/compare.h"
#include "runtime/recording/tool.h"
#include "runtime/trace/chosen.h"
#include "runtime/trace/faults.h"
#include "runtime/trace/printed.h"

static cl_int launch(struct launch *launch)
{
    static const struct tool *const tools[] = {&chosen_trace_tool, &fault_trace_tool,
                                               &capture_tool,      &recording_tool,
                                               &compare_tool,      &printed_tool};
    return launch_enqueue(launch, tools, sizeof tools / sizeof(struct tool *));
}

cl_int hook_enqueue_nd_range_kernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                                    const size_t *offset, const size_t *global, const size_t *local,
                                    cl_uint waits, const cl_event *wait_list, cl_event *event)
{
    return launch(&(struct launch){
        .command = {"clEnqueueNDRangeKernel", queue, NO_WAIT, waits, wait_list, .event = event},
        .handle = kernel,
        .dimensions = dimensions,
        .offset = offset,
        .global = global,
        .local = local});
}

cl_int hook_enqueue_task(cl_command_queue queue, cl_kernel kernel, cl_uint waits,
                         const cl_event *wait_list, cl_event *event)
{
    const size_t one = 1;
    return launch(&(struct launch){
        .command = {"clEnqueueTask", queue, NO_WAIT, waits, wait_list, .event = event},
        .handle = kernel,
        .is_task = true,
        .dimensions = 1,
        .global = &one,
        .local = &one});
}
