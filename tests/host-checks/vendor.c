/* A layer between classert and the real driver, with functions that no driver in the tests has:
 * vendors' extensions, and sharing with OpenGL. Where the driver has one of them, that is used. */
#include "../hosts/layer.h"

#include <stdint.h>
#include <string.h>

#define EVENTS cl_uint waits, const cl_event *wait_list, cl_event *event

static cl_icd_dispatch next, layer;

static cl_mem create_buffer(cl_context context, cl_mem_flags flags, cl_bitfield place, size_t size,
                            void *host, cl_int *status)
{
    (void)place;
    return next.clCreateBuffer(context, flags, size, host, status);
}

/* OpenGL has filled it. The flags that the host sees say nothing of that. */
static cl_mem create_from_gl(cl_context context, cl_mem_flags flags, cl_GLuint size, cl_int *status)
{
    cl_device_id device;
    next.clGetContextInfo(context, CL_CONTEXT_DEVICES, sizeof(cl_device_id), &device, NULL);
    cl_command_queue queue = next.clCreateCommandQueue(context, device, 0, NULL);
    cl_mem buffer = next.clCreateBuffer(context, flags, size, NULL, status);
    next.clEnqueueFillBuffer(queue, buffer, "", 1, 0, size, 0, NULL, NULL);
    next.clFinish(queue);
    next.clReleaseCommandQueue(queue);
    return buffer;
}

static cl_int acquire(cl_command_queue queue, cl_uint count, const cl_mem *objects, EVENTS)
{
    (void)count, (void)objects;
    return next.clEnqueueMarkerWithWaitList(queue, waits, wait_list, event);
}

static cl_int clear(cl_command_queue queue, cl_mem buffer, size_t size, EVENTS)
{
    return next.clEnqueueFillBuffer(queue, buffer, "", 1, 0, size, waits, wait_list, event);
}

/* The new object gets a handle that the host has released, as a driver may give it. */
static cl_mem convert(cl_context context, uintptr_t released)
{
    (void)context;
    return (cl_mem)released;
}

static void *allocate(cl_context context, cl_device_id device, const void *properties, size_t size,
                      cl_uint alignment, cl_int *status)
{
    (void)device, (void)properties;
    *status = CL_SUCCESS;
    return next.clSVMAlloc(context, CL_MEM_SVM_FINE_GRAIN_BUFFER, size, alignment);
}

static void *allocate_on_host(cl_context context, const void *properties, size_t size,
                              cl_uint alignment, cl_int *status)
{
    return allocate(context, NULL, properties, size, alignment, status);
}

static cl_int release(cl_context context, void *pointer)
{
    next.clSVMFree(context, pointer);
    return CL_SUCCESS;
}

static int64_t weigh(int a, long b, int c, long d, int e, long f, int g, long h, char i, long j,
                     short k, long l, int m, long n, int o, long p)
{
    const int64_t all[] = {a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p};
    int64_t sum = 0;
    for (size_t at = 0; at < sizeof all / sizeof *all; at++)
        sum = 3 * sum + all[at];
    return sum;
}

static int64_t weigh_nothing(void)
{
    return -1;
}

static void *function_for_platform(cl_platform_id platform, const char *wanted)
{
    const struct {
        const char *name;
        void *function;
    } own[] = {
        {"clCreateBufferNV", (void *)create_buffer},
        {"clConvertImageAMD", (void *)convert},
        {"clEnqueueAcquireExternalMemObjectsKHR", (void *)acquire},
        {"clEnqueueMemcpyINTEL", (void *)next.clEnqueueSVMMemcpy},
        {"clEnqueueMemFillINTEL", (void *)next.clEnqueueSVMMemFill},
        {"clSetKernelArgMemPointerINTEL", (void *)next.clSetKernelArgSVMPointer},
        {"clDeviceMemAllocINTEL", (void *)allocate},
        {"clHostMemAllocINTEL", (void *)allocate_on_host},
        {"clMemFreeINTEL", (void *)release},
        {"clSharedMemAllocINTEL", (void *)allocate},
        {"clMemBlockingFreeINTEL", (void *)release},
        {"clEnqueueClearACME", (void *)clear},
        {"clWeighACME", (void *)weigh},
    };
    void *real = next.clGetExtensionFunctionAddressForPlatform(platform, wanted);
    /* A real acquire would need memory from another API. */
    for (size_t i = 0; i < sizeof own / sizeof *own; i++)
        if (!strcmp(wanted, own[i].name) && (!real || own[i].function == (void *)acquire))
            return own[i].function;
    return real;
}

/* It stands for another platform, which has its own function of the same name. */
static void *function_for_any(const char *wanted)
{
    return strcmp(wanted, "clWeighACME") ? next.clGetExtensionFunctionAddress(wanted)
                                         : (void *)weigh_nothing;
}

cl_int clInitLayer(cl_uint count, const cl_icd_dispatch *target, cl_uint *count_ret,
                   const cl_icd_dispatch **table)
{
    *count_ret = layer_copy(&next, target, count);
    layer = next;
    layer.clGetExtensionFunctionAddress = function_for_any;
    layer.clGetExtensionFunctionAddressForPlatform = function_for_platform;
    layer.clCreateFromGLBuffer = create_from_gl;
    layer.clEnqueueAcquireGLObjects = acquire;
    *table = &layer;
    return CL_SUCCESS;
}
