#include "runtime/hooks.h"

#include "classert.h"
#include "report/report.h"
#include "runtime/arguments.h"
#include "runtime/binaries.h"
#include "runtime/builds.h"
#include "runtime/collect.h"
#include "runtime/contexts.h"
#include "runtime/extensions.h"
#include "runtime/gates.h"
#include "runtime/launch.h"
#include "runtime/process.h"
#include "runtime/waits.h"

/* The functions that need more than what every call gets below. */
static const cl_icd_dispatch special = {
    .clGetDeviceInfo = hook_get_device_info,
    .clGetExtensionFunctionAddress = hook_get_extension_function_address,
    .clGetExtensionFunctionAddressForPlatform = hook_get_extension_function_address_for_platform,
    .clGetContextInfo = hook_get_context_info,
    .clReleaseContext = hook_release_context,
    .clCreateCommandQueue = hook_create_command_queue,
    .clCreateCommandQueueWithProperties = hook_create_command_queue_with_properties,
    .clRetainCommandQueue = hook_retain_command_queue,
    .clReleaseCommandQueue = hook_release_command_queue,
    .clGetCommandQueueInfo = hook_get_command_queue_info,
    .clFinish = hook_finish,
    .clSVMAlloc = hook_svm_alloc,
    .clSVMFree = hook_svm_free,
    .clEnqueueSVMFree = hook_enqueue_svm_free,
    .clCreateProgramWithSource = hook_create_program_with_source,
    .clCreateProgramWithBinary = hook_create_program_with_binary,
    .clCreateProgramWithIL = hook_create_program_with_il,
    .clRetainProgram = hook_retain_program,
    .clReleaseProgram = hook_release_program,
    .clBuildProgram = hook_build_program,
    .clCompileProgram = hook_compile_program,
    .clLinkProgram = hook_link_program,
    .clGetProgramInfo = hook_get_program_info,
    .clGetProgramBuildInfo = hook_get_program_build_info,
    .clCreateKernel = hook_create_kernel,
    .clCreateKernelsInProgram = hook_create_kernels_in_program,
    .clCloneKernel = hook_clone_kernel,
    .clRetainKernel = hook_retain_kernel,
    .clReleaseKernel = hook_release_kernel,
    .clSetKernelArg = hook_set_kernel_arg,
    .clSetKernelArgSVMPointer = hook_set_kernel_arg_svm_pointer,
    .clSetKernelExecInfo = hook_set_kernel_exec_info,
    .clGetKernelWorkGroupInfo = hook_get_kernel_work_group_info,
    .clCreateUserEvent = hook_create_user_event,
    .clSetUserEventStatus = hook_set_user_event_status,
    .clSetEventCallback = hook_set_event_callback,
    .clWaitForEvents = hook_wait_for_events,
    .clGetEventInfo = hook_get_event_info,
    .clGetEventProfilingInfo = hook_get_event_profiling_info,
    .clEnqueueNDRangeKernel = hook_enqueue_nd_range_kernel,
    .clEnqueueTask = hook_enqueue_task,
    .clEnqueueMarker = hook_enqueue_marker,
    .clEnqueueWaitForEvents = hook_enqueue_wait_for_events,
};

static void enter(void)
{
    process_start();
    collect_if_due();
}

/* Programs probe and recover on purpose, so a failing call is no fault. */
static cl_int leave(const char *call, cl_int status)
{
    if (status && options.verbose)
        report_remark("%s returned %s (%d)", call, classert_error_name(status), status);
    return status;
}

static cl_int leave_command(const struct command *command, const char *call, cl_int status,
                            const cl_event *event)
{
    command_end(command, call, status, event);
    return leave(call, status);
}

#define CALL(name) (enter(), special.name ? special.name : next.name)

#define STATUS(name, parameters, arguments)        \
    static cl_int hooked_##name parameters         \
    {                                              \
        return leave(#name, CALL(name) arguments); \
    }
#define OBJECT(type, name, parameters, arguments) \
    static type hooked_##name parameters          \
    {                                             \
        cl_int own_status = CL_SUCCESS;           \
        status = status ? status : &own_status;   \
        type object = CALL(name) arguments;       \
        leave(#name, *status);                    \
        return object;                            \
    }
#define COMMAND(name, wait, parameters, arguments)                             \
    static cl_int hooked_##name parameters                                     \
    {                                                                          \
        struct command command = command_begin(queue, wait, waits, wait_list); \
        return leave_command(&command, #name, CALL(name) arguments, event);    \
    }
#define MAPPING(name, parameters, arguments)                                                      \
    static void *hooked_##name parameters                                                         \
    {                                                                                             \
        cl_int own_status = CL_SUCCESS;                                                           \
        status = status ? status : &own_status;                                                   \
        struct command command = command_begin(queue, blocks ? WAIT : NO_WAIT, waits, wait_list); \
        void *mapped = CALL(name) arguments;                                                      \
        leave_command(&command, #name, *status, event);                                           \
        return mapped;                                                                            \
    }
#define POINTER(name, parameters, arguments) \
    static void *hooked_##name parameters    \
    {                                        \
        return CALL(name) arguments;         \
    }
#define NOTHING(name, parameters, arguments) \
    static void hooked_##name parameters     \
    {                                        \
        CALL(name) arguments;                \
    }
#include "runtime/functions.h"

const cl_icd_dispatch hooked = {
#define NAME(name) .name = hooked_##name,
#include "runtime/function_names.h"
};
