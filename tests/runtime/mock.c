#pragma GCC visibility push(default)
#include "mock.h"
struct mock mock;
#pragma GCC visibility pop

#include "../hosts/layer.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST_OBJECTS = 1024 };

static cl_icd_dispatch next, layer;
static void *objects[MOST_OBJECTS];
static bool is_reading; /* classert has a read's event, and has not waited since */

static void **place_of(const void *object)
{
    for (int i = 0; i < mock.objects; i++)
        if (objects[i] == object)
            return &objects[i];
    return NULL;
}

static void *born(bool ours, void *object)
{
    if (ours && object && mock.objects < MOST_OBJECTS)
        objects[mock.objects++] = object;
    return object;
}

static void *gone(void *object)
{
    void **place = place_of(object);
    if (place)
        *place = objects[--mock.objects];
    return object;
}

static bool fails(bool ours, const char *call, cl_int *status)
{
    bool now = ours && mock.countdown && !--mock.countdown;
    if (now)
        mock.failed = call;
    if ((now || mock.dead) && status)
        *status = CL_OUT_OF_RESOURCES;
    return now || mock.dead;
}

static cl_int counted(cl_int status, const cl_event *event)
{
    mock.events += !status && event;
    return status;
}

#define MAKE(ours, name, ...) \
    (fails(ours, #name, status) ? NULL : born(ours, next.name(__VA_ARGS__, status)))
#define CALL(ours, name, ...) \
    (fails(ours, #name, NULL) ? CL_OUT_OF_RESOURCES : next.name(__VA_ARGS__))
#define EVENTS cl_uint waits, const cl_event *wait_list, cl_event *event
#define ENQUEUE(ours, name, ...) \
    counted(CALL(ours, name, __VA_ARGS__, waits, wait_list, event), event)

static cl_mem create_buffer(cl_context context, cl_mem_flags flags, size_t size, void *host,
                            cl_int *status)
{
    mock.bytes_made += mock.watching ? (long)size : 0;
    return MAKE(mock.watching, clCreateBuffer, context, flags, size, host);
}

static cl_command_queue create_queue(cl_context context, cl_device_id device,
                                     cl_command_queue_properties properties, cl_int *status)
{
    return MAKE(mock.watching, clCreateCommandQueue, context, device, properties);
}

static cl_program create_program(cl_context context, cl_uint count, const char **strings,
                                 const size_t *lengths, cl_int *status)
{
    bool ours = mock.watching && strstr(*strings, "classert_");
    mock.probes += ours && strstr(*strings, "classert_text");
    mock.twins += ours && strstr(*strings, "CLASSERT_ENTER");
    const char *width = ours ? strstr(*strings, "#define CLASSERT_WIDTH_0 ") : NULL;
    if (width)
        mock.asked_width = (int)strtol(strchr(width, '0') + 1, NULL, 10);
    char *wrong = ours && mock.miscompiles ? strdup(*strings) : NULL;
    for (char *at = wrong; at && (at = strstr(at, "1111"));)
        memset(at, '2', 4);
    cl_program program = MAKE(ours, clCreateProgramWithSource, context, count,
                              wrong ? (const char **)&wrong : strings, lengths);
    free(wrong);
    return program;
}

static cl_int device_info(cl_device_id device, cl_device_info name, size_t size, void *value,
                          size_t *size_ret)
{
    if (mock.hides_cpu && name == CL_DEVICE_TYPE && value) {
        *(cl_device_type *)value = CL_DEVICE_TYPE_ACCELERATOR;
        return CL_SUCCESS;
    }
    char real[8192], all[sizeof real + 64];
    const char *more = mock.like_nvidia      ? "cl_nv_create_buffer cl_nv_compiler_options"
                       : mock.sub_group_size ? "cl_intel_required_subgroup_size"
                                             : NULL;
    if (!more || name != CL_DEVICE_EXTENSIONS ||
        next.clGetDeviceInfo(device, name, sizeof real, real, NULL))
        return next.clGetDeviceInfo(device, name, size, value, size_ret);
    size_t length = (size_t)sprintf(all, "%s %s", real, more) + 1;
    if (value && size < length)
        return CL_INVALID_VALUE;
    if (value)
        memcpy(value, all, length);
    if (size_ret)
        *size_ret = length;
    return CL_SUCCESS;
}

static cl_mem create_host_buffer(cl_context context, cl_mem_flags flags, cl_bitfield place,
                                 size_t size, void *host, cl_int *status)
{
    (void)place;
    return create_buffer(context, flags | CL_MEM_ALLOC_HOST_PTR, size, host, status);
}

static void *extension_function(cl_platform_id platform, const char *name)
{
    return mock.like_nvidia && !strcmp(name, "clCreateBufferNV")
               ? (void *)create_host_buffer
               : next.clGetExtensionFunctionAddressForPlatform(platform, name);
}

static void *allocate_svm(cl_context context, cl_svm_mem_flags flags, size_t size,
                          cl_uint alignment)
{
    void *memory = fails(mock.watching, "clSVMAlloc", NULL)
                       ? NULL
                       : next.clSVMAlloc(context, flags, size, alignment);
    mock.svm += memory != NULL;
    /* Nobody may count on new memory being zero. */
    return memory && mock.like_nvidia ? memset(memory, 0xa5, size) : memory;
}

static void free_svm(cl_context context, void *memory)
{
    mock.svm--;
    next.clSVMFree(context, memory);
}

static cl_int sub_group_info(cl_kernel kernel, cl_device_id device, cl_kernel_sub_group_info name,
                             size_t input_size, const void *input, size_t size, void *value,
                             size_t *size_ret)
{
    if (!mock.sub_group_size)
        return next.clGetKernelSubGroupInfo(kernel, device, name, input_size, input, size, value,
                                            size_ret);
    *(size_t *)value = (size_t)mock.sub_group_size;
    return CL_SUCCESS;
}

static cl_int group_info(cl_kernel kernel, cl_device_id device, cl_kernel_work_group_info name,
                         size_t size, void *value, size_t *size_ret)
{
    cl_int status = next.clGetKernelWorkGroupInfo(kernel, device, name, size, value, size_ret);
    if (mock.understates && name == CL_KERNEL_WORK_GROUP_SIZE && value)
        *(size_t *)value = 1;
    return status;
}

static cl_kernel create_kernel(cl_program program, const char *name, cl_int *status)
{
    if (program == mock.released_program)
        return NULL;
    return MAKE(place_of(program), clCreateKernel, program, name);
}

static cl_int build(cl_program program, cl_uint count, const cl_device_id *devices,
                    const char *options, void(CL_CALLBACK *notify)(cl_program, void *), void *data)
{
    return CALL(place_of(program), clBuildProgram, program, count, devices, options, notify, data);
}

static cl_int set_argument(cl_kernel kernel, cl_uint index, size_t size, const void *value)
{
    mock.arguments++;
    if (mock.refuses_null && size == sizeof(cl_mem) && value && !*(const cl_mem *)value)
        return CL_INVALID_MEM_OBJECT;
    return CALL(place_of(kernel), clSetKernelArg, kernel, index, size, value);
}

static cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                     const size_t *offset, const size_t *global, const size_t *local, EVENTS)
{
    mock.waits = waits;
    mock.launches++;
    mock.had_event = event;
    if (mock.crowded > 0 && place_of(kernel) && mock.crowded--)
        return CL_OUT_OF_RESOURCES;
    return ENQUEUE(place_of(kernel), clEnqueueNDRangeKernel, queue, kernel, dimensions, offset,
                   global, local);
}

static void stick(cl_bool blocks)
{
    while (mock.stuck_copies && !blocks)
        pause();
}

static cl_int read_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset,
                          size_t size, void *to, EVENTS)
{
    stick(blocks);
    mock.reads_behind += is_reading && !place_of(buffer);
    is_reading |= place_of(buffer) && !blocks && event;
    mock.bytes_read += place_of(buffer) ? (long)size : 0;
    return ENQUEUE(place_of(buffer), clEnqueueReadBuffer, queue, buffer, blocks, offset, size, to);
}

static cl_int write_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset,
                           size_t size, const void *from, EVENTS)
{
    stick(blocks);
    blocks = blocks && (!mock.early_writes || place_of(buffer));
    return ENQUEUE(place_of(buffer), clEnqueueWriteBuffer, queue, buffer, blocks, offset, size,
                   from);
}

static void *map_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, cl_map_flags flags,
                        size_t offset, size_t size, EVENTS, cl_int *status)
{
    return fails(place_of(buffer), "clEnqueueMapBuffer", status)
               ? NULL
               : next.clEnqueueMapBuffer(queue, buffer, blocks, flags, offset, size, waits,
                                         wait_list, event, status);
}

static cl_int marker(cl_command_queue queue, EVENTS)
{
    return ENQUEUE(mock.watching, clEnqueueMarkerWithWaitList, queue);
}

static cl_int finish(cl_command_queue queue)
{
    /* The real device has to come to rest, whatever we say of it. */
    cl_int status = next.clFinish(queue);
    fails(place_of(queue), "clFinish", &status);
    return status;
}

static cl_int wait_for_events(cl_uint count, const cl_event *events)
{
    is_reading = false;
    return next.clWaitForEvents(count, events);
}

static cl_int retain_event(cl_event event)
{
    mock.events++;
    return next.clRetainEvent(event);
}

static cl_int release_event(cl_event event)
{
    mock.events--;
    return next.clReleaseEvent(event);
}

/* Each reference counts as an object, so that a release leaves the others known. */
static cl_int retain_buffer(cl_mem buffer)
{
    return next.clRetainMemObject(born(place_of(buffer), buffer));
}

#define RELEASE(type, name)              \
    static cl_int my_##name(type object) \
    {                                    \
        return next.name(gone(object));  \
    }
RELEASE(cl_mem, clReleaseMemObject)
RELEASE(cl_command_queue, clReleaseCommandQueue)
RELEASE(cl_kernel, clReleaseKernel)

static cl_int release_program(cl_program program)
{
    if (program == mock.fragile_program)
        mock.released_program = program;
    return next.clReleaseProgram(gone(program));
}

cl_int clInitLayer(cl_uint count, const cl_icd_dispatch *target, cl_uint *count_ret,
                   const cl_icd_dispatch **table)
{
    *count_ret = layer_copy(&next, target, count);
    layer = next;
    layer.clCreateBuffer = create_buffer;
    layer.clCreateCommandQueue = create_queue;
    layer.clCreateProgramWithSource = create_program;
    layer.clGetDeviceInfo = device_info;
    layer.clGetKernelSubGroupInfo = sub_group_info;
    layer.clGetExtensionFunctionAddressForPlatform = extension_function;
    layer.clSVMAlloc = allocate_svm;
    layer.clSVMFree = free_svm;
    layer.clGetKernelWorkGroupInfo = group_info;
    layer.clCreateKernel = create_kernel;
    layer.clBuildProgram = build;
    layer.clSetKernelArg = set_argument;
    layer.clEnqueueNDRangeKernel = launch;
    layer.clEnqueueReadBuffer = read_buffer;
    layer.clEnqueueWriteBuffer = write_buffer;
    layer.clEnqueueMapBuffer = map_buffer;
    layer.clEnqueueMarkerWithWaitList = marker;
    layer.clFinish = finish;
    layer.clWaitForEvents = wait_for_events;
    layer.clRetainEvent = retain_event;
    layer.clReleaseEvent = release_event;
    layer.clRetainMemObject = retain_buffer;
    layer.clReleaseMemObject = my_clReleaseMemObject;
    layer.clReleaseCommandQueue = my_clReleaseCommandQueue;
    layer.clReleaseProgram = release_program;
    layer.clReleaseKernel = my_clReleaseKernel;
    *table = &layer;
    return CL_SUCCESS;
}
