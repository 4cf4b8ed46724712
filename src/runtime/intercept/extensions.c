#include "runtime/intercept/extensions.h"

#include "runtime/checks/hazards/lock.h"
#include "runtime/intercept/handles.h"
#include "runtime/launch/arguments.h"
#include "runtime/launch/unchecked.h"
#include "runtime/objects/shadow.h"
#include "runtime/process.h"

#include <fnmatch.h>
#include <string.h>

/* A wrapper serves every platform, so it finds the real function anew from its kernel. */
static void *real_function(cl_kernel kernel, const char *name)
{
    cl_program program;
    cl_uint count = 0;
    if (next.clGetKernelInfo(kernel, CL_KERNEL_PROGRAM, sizeof(cl_program), &program, NULL))
        return NULL;
    cl_device_id *devices = program_devices(program, &count);
    cl_platform_id platform = count ? device_platform(*devices) : NULL;
    free(devices);
    return platform ? next.clGetExtensionFunctionAddressForPlatform(platform, name) : NULL;
}

static cl_int set_pointer(const char *name, cl_kernel kernel, cl_uint index, const void *pointer)
{
    pointer_setter *real;
    *(void **)&real = real_function(kernel, name);
    return real ? argument_set_pointer(real, kernel, index, pointer) : CL_INVALID_KERNEL;
}

static cl_int set_intel_pointer(cl_kernel kernel, cl_uint index, const void *pointer)
{
    return set_pointer("clSetKernelArgMemPointerINTEL", kernel, index, pointer);
}

static cl_int set_arm_pointer(cl_kernel kernel, cl_uint index, const void *pointer)
{
    return set_pointer("clSetKernelArgSVMPointerARM", kernel, index, pointer);
}

static cl_int set_device_pointer(cl_kernel kernel, cl_uint index, const void *address)
{
    return set_pointer("clSetKernelArgDevicePointerEXT", kernel, index, address);
}

/* The extension is provisional and its types have changed, but they have all stayed pointers. */
static cl_int record_launch(void *buffer, cl_command_queue queue, const void *properties,
                            cl_kernel handle, cl_uint dimensions, const size_t *offset,
                            const size_t *global, const size_t *local, cl_uint waits,
                            const void *wait_list, void *point, void *command)
{
    __typeof__(record_launch) *real;
    *(void **)&real = real_function(handle, "clCommandNDRangeKernelKHR");
    struct kernel *kernel = kernel_find(handle);
    if (kernel) {
        pthread_mutex_lock(&kernel->lock);
        arguments_supply_assert_params(kernel);
        pthread_mutex_unlock(&kernel->lock);
    }
    cl_int status = real ? real(buffer, queue, properties, handle, dimensions, offset, global,
                                local, waits, wait_list, point, command)
                         : CL_INVALID_KERNEL;
    if (!status && kernel && kernel->selected)
        unchecked_kernel(kernel, false, 0, "it was recorded into a command buffer");
    return status;
}

/* We do not see these calls, so the uninit check can no longer tell what memory has been written.
 */
static void note_hidden_writer(const char *name)
{
    bool writes_svm = !fnmatch("clEnqueueMem@(cpy|set|Fill)INTEL", name, FNM_EXTMATCH);
    if (!(options.checks & kind_bit(KIND_UNINIT)) ||
        (!writes_svm &&
         fnmatch("clEnqueue@(CommandBufferKHR|*SsgFileAMD|*P2PAMD)", name, FNM_EXTMATCH)))
        return;
    shadows_end(writes_svm);
    unchecked_unknown(
        writes_svm
            ? "SVM counts as written, since the host may write it through an extension"
            : "buffers count as written, since the host may write them through an extension");
}

static void *wrapped(const char *name, void *real)
{
    if (real)
        note_hidden_writer(name);
    static const struct {
        const char *name;
        void (*wrapper)(void);
    } wrappers[] = {
        {"clSetKernelArgMemPointerINTEL", (void (*)(void))set_intel_pointer},
        {"clSetKernelArgSVMPointerARM", (void (*)(void))set_arm_pointer},
        {"clSetKernelArgDevicePointerEXT", (void (*)(void))set_device_pointer},
        {"clCommandNDRangeKernelKHR", (void (*)(void))record_launch},
    };
    if (real)
        handles_note_extension(name);
    /* Such a command may wait for others, and the host for it. */
    if (real && !strncmp(name, "clEnqueue", strlen("clEnqueue")))
        hazards_give_up("the host has asked for an extension's command");
    for (size_t i = 0; real && i < sizeof wrappers / sizeof *wrappers; i++)
        if (!strcmp(name, wrappers[i].name))
            return *(void *const *)&wrappers[i].wrapper;
    return real;
}

void *hook_get_extension_function_address(const char *name)
{
    return wrapped(name, next.clGetExtensionFunctionAddress(name));
}

void *hook_get_extension_function_address_for_platform(cl_platform_id platform, const char *name)
{
    return wrapped(name, next.clGetExtensionFunctionAddressForPlatform(platform, name));
}
