#include "runtime/intercept/hooks.h"

#include "classert.h"
#include "report/report.h"
#include "runtime/checks/checks.h"
#include "runtime/collect/collect.h"
#include "runtime/collect/interrupts.h"
#include "runtime/commands/callbacks.h"
#include "runtime/commands/path.h"
#include "runtime/commands/queues.h"
#include "runtime/commands/waits.h"
#include "runtime/intercept/extensions.h"
#include "runtime/intercept/handles.h"
#include "runtime/intercept/launches.h"
#include "runtime/launch/arguments.h"
#include "runtime/objects/contexts.h"
#include "runtime/objects/lives.h"
#include "runtime/objects/questions.h"
#include "runtime/objects/user_events.h"
#include "runtime/prepare/binaries.h"
#include "runtime/prepare/builds.h"
#include "runtime/prepare/host_caches.h"
#include "runtime/process.h"

#include <string.h>

/* Some extensions' functions are in the dispatch table too. */
static void *wrapped(const char *wanted, void *real)
{
    if (!real)
        return NULL;
#define NAME(name)                           \
    if (next.name && !strcmp(wanted, #name)) \
        return *(void *const *)&hooked.name;
#include "runtime/function_names.h"
    return extension_wrap(wanted, real);
}

static void *hook_get_extension_function_address(const char *name)
{
    return wrapped(name, next.clGetExtensionFunctionAddress(name));
}

static void *hook_get_extension_function_address_for_platform(cl_platform_id platform,
                                                              const char *name)
{
    return wrapped(name, next.clGetExtensionFunctionAddressForPlatform(platform, name));
}

/* The functions that need more than what every call gets below. */
static const cl_icd_dispatch special = {
    .clGetDeviceInfo = hook_get_device_info,
    .clGetKernelWorkGroupInfo = hook_get_kernel_work_group_info,
    .clGetExtensionFunctionAddress = hook_get_extension_function_address,
    .clGetExtensionFunctionAddressForPlatform = hook_get_extension_function_address_for_platform,
    .clCreateSubDevices = hook_create_sub_devices,
    .clGetContextInfo = hook_get_context_info,
    .clReleaseContext = hook_release_context,
    .clCreateCommandQueue = hook_create_command_queue,
    .clCreateCommandQueueWithProperties = hook_create_command_queue_with_properties,
    .clRetainCommandQueue = hook_retain_command_queue,
    .clReleaseCommandQueue = hook_release_command_queue,
    .clGetCommandQueueInfo = hook_get_command_queue_info,
    .clSetCommandQueueProperty = hook_set_command_queue_property,
    .clFinish = hook_finish,
    .clRetainMemObject = hook_retain_mem_object,
    .clReleaseMemObject = hook_release_mem_object,
    .clSVMAlloc = hook_svm_alloc,
    .clSVMFree = hook_svm_free_once,
    .clSetContextDestructorCallback = hook_set_context_destructor_callback,
    .clSetMemObjectDestructorCallback = hook_set_mem_object_destructor_callback,
    .clSetProgramReleaseCallback = hook_set_program_release_callback,
    .clEnqueueNativeKernel = hook_enqueue_native_kernel,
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
    .clCreateUserEvent = hook_create_user_event,
    .clSetUserEventStatus = hook_set_user_event_status,
    .clSetEventCallback = hook_set_event_callback,
    .clWaitForEvents = hook_wait_for_events,
    .clGetEventInfo = hook_get_event_info,
    .clGetEventProfilingInfo = hook_get_event_profiling_info,
    .clEnqueueNDRangeKernel = hook_enqueue_nd_range_kernel,
    .clEnqueueTask = hook_enqueue_task,
    .clEnqueueMarker = hook_enqueue_marker,
    .clEnqueueBarrier = hook_enqueue_barrier,
    .clEnqueueWaitForEvents = hook_enqueue_wait_for_events,
};

static atomic_bool has_started;

static void start(void)
{
    process_start();
    interrupts_start();
    has_started = true;
}

static void enter(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (!has_started)
        pthread_once(&once, start);
    collect_if_due();
}

/* Programs probe and recover on purpose, so a failing call is no fault. */
static cl_int remark_on(const char *name, cl_int status)
{
    if (status && options.verbose)
        report_remark("%s returned %s (%d)", name, classert_error_name(status), status);
    return status;
}

static cl_int leave(const struct call *call, cl_int status)
{
    call_end(call, status);
    return remark_on(call->name, status);
}

#define FUNCTION(name) (special.name ? special.name : next.name)
#define BEGIN_CALL(name, arguments)              \
    struct call call = CALL_OF(name, arguments); \
    cl_int refusal = call_begin(&call)
#define ENTER(name, arguments) \
    enter();                   \
    BEGIN_CALL(name, arguments)

static struct area area_if(bool wanted, struct area area)
{
    return wanted ? area : (struct area){0};
}

/* What functions.h says that a command does. */
#define DOES(...) .action = __VA_ARGS__
#define COPIES(source, target) .action = ACTION_COPY, .from = source, .to = target
#define MAPS(bytes)                                                              \
    .action = ACTION_MAP, .from = area_if(!flags || flags & CL_MAP_READ, bytes), \
    .to = area_if(flags != CL_MAP_READ, bytes)
#define MAPS_IMAGE(pixels) MAPS(pixels), .maps_image = true
#define SVM(...) .is_svm_call = true, __VA_ARGS__

#define STATUS(name, parameters, arguments)                                \
    static cl_int hooked_##name parameters                                 \
    {                                                                      \
        enter();                                                           \
        if (call_is_plain(&(struct call)CALL_OF(name, arguments)))         \
            return remark_on(#name, FUNCTION(name) arguments);             \
        BEGIN_CALL(name, arguments);                                       \
        return refusal ? refusal : leave(&call, FUNCTION(name) arguments); \
    }
#define RETURN_NULL_IF_REFUSED() \
    if (refusal) {               \
        *status = refusal;       \
        return NULL;             \
    }
#define ENTER_WITH_STATUS(name, arguments)  \
    cl_int own_status = CL_SUCCESS;         \
    status = status ? status : &own_status; \
    ENTER(name, arguments);                 \
    RETURN_NULL_IF_REFUSED()
#define OBJECT(type, name, parameters, arguments)  \
    static type hooked_##name parameters           \
    {                                              \
        ENTER_WITH_STATUS(name, arguments)         \
        type object = FUNCTION(name) arguments;    \
        call_made(&call, ROLE_OF(object), object); \
        leave(&call, *status);                     \
        return object;                             \
    }
#define DESCRIBE_COMMAND(name, how, ...)              \
    struct command command = {.call = #name,          \
                              .queue = queue,         \
                              .wait = how,            \
                              .waits = waits,         \
                              .wait_list = wait_list, \
                              .event = event,         \
                              __VA_ARGS__};           \
    refusal = checks_refuse_command(&command)
#define COMMAND(name, how, parameters, arguments, does)                              \
    static cl_int hooked_##name parameters                                           \
    {                                                                                \
        ENTER(name, arguments);                                                      \
        if (refusal)                                                                 \
            return refusal;                                                          \
        DESCRIBE_COMMAND(name, how, does);                                           \
        if (refusal)                                                                 \
            return refusal;                                                          \
        struct ledger_wait wait = command_begin(&command);                           \
        return leave(&call, command_end(&command, &wait, FUNCTION(name) arguments)); \
    }
#define MAPPING(name, parameters, arguments, does)             \
    static void *hooked_##name parameters                      \
    {                                                          \
        ENTER_WITH_STATUS(name, arguments)                     \
        DESCRIBE_COMMAND(name, blocks ? WAIT : NO_WAIT, does); \
        RETURN_NULL_IF_REFUSED()                               \
        struct ledger_wait wait = command_begin(&command);     \
        command.mapped = FUNCTION(name) arguments;             \
        leave(&call, command_end(&command, &wait, *status));   \
        return command.mapped;                                 \
    }
#define POINTER(name, parameters, arguments)              \
    static void *hooked_##name parameters                 \
    {                                                     \
        ENTER(name, arguments);                           \
        return refusal ? NULL : FUNCTION(name) arguments; \
    }
#define NOTHING(name, parameters, arguments) \
    static void hooked_##name parameters     \
    {                                        \
        ENTER(name, arguments);              \
        if (!refusal)                        \
            FUNCTION(name) arguments;        \
    }
#include "runtime/functions.h"

const cl_icd_dispatch hooked = {
#define NAME(name) .name = hooked_##name,
#include "runtime/function_names.h"
};
