/* The other ways to make and launch a kernel, and what a host can ask about its objects. */
#include "rig.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

static void cloned(const struct rig *rig)
{
    if (!needs_version(&rig->host, "2.1", "clCloneKernel"))
        return;
    cl_command_queue queue = rig->host.queue;
    set_arguments(rig->kernel, rig->out, BAD - 1);
    cl_kernel copy = MAKE(clCloneKernel, rig->kernel);
    launch(rig, queue, GOOD, NULL, NULL);
    enqueue(queue, copy, NULL, NULL);
    expect("a clone keeps the arguments that it was made with", read_out(queue, rig->out), BAD - 1);
    expect("and is checked", news("assert"), 1);
    CHECK(clReleaseKernel(copy));
}

static void unbounded(const struct rig *rig)
{
    cl_device_svm_capabilities has = 0;
    clGetDeviceInfo(rig->host.device, CL_DEVICE_SVM_CAPABILITIES, sizeof has, &has, NULL);
    if (!(has & CL_DEVICE_SVM_FINE_GRAIN_SYSTEM)) {
        skip("a pointer to the host's own memory", "the device lacks system SVM");
        return;
    }
    static int out;
    set_arguments(rig->kernel, rig->out, BAD);
    CHECK(clSetKernelArgSVMPointer(rig->kernel, 0, &out));
    enqueue(rig->host.queue, rig->kernel, NULL, NULL);
    CHECK(clFinish(rig->host.queue));
    expect("a pointer to the host's own memory is written through", out, BAD);
    expect("its kernel's assertion is checked", news("assert"), 1);
    expect("and its bounds are said not to be", news("unchecked"), 1);
}

/* The extension is provisional, so the headers' declarations may not be the driver's. */
static void command_buffer(const struct rig *rig)
{
    static char extensions[65536];
    CHECK(clGetDeviceInfo(rig->host.device, CL_DEVICE_EXTENSIONS, sizeof extensions, extensions,
                          NULL));
    if (!strstr(extensions, "cl_khr_command_buffer")) {
        skip("command buffers", "the device lacks cl_khr_command_buffer");
        return;
    }
    void *(*create)(cl_uint, const cl_command_queue *, const void *, cl_int *);
    cl_int (*record)(void *, void *, void *, cl_kernel, cl_uint, const size_t *, const size_t *,
                     const size_t *, cl_uint, void *, void *, void *);
    cl_int (*finalize)(void *), (*release)(void *);
    cl_int (*submit)(cl_uint, void *, void *, cl_uint, void *, void *);
#define FIND(name) clGetExtensionFunctionAddressForPlatform(rig->host.platform, name)
    *(void **)&create = FIND("clCreateCommandBufferKHR");
    *(void **)&record = FIND("clCommandNDRangeKernelKHR");
    *(void **)&finalize = FIND("clFinalizeCommandBufferKHR");
    *(void **)&submit = FIND("clEnqueueCommandBufferKHR");
    *(void **)&release = FIND("clReleaseCommandBufferKHR");
    const size_t one = 1;
    void *buffer = MAKE(create, 1, &rig->host.queue, NULL);
    set_arguments(rig->kernel, rig->out, GOOD + 1);
    CHECK(record(buffer, NULL, NULL, rig->kernel, 1, NULL, &one, &one, 0, NULL, NULL, NULL));
    CHECK(finalize(buffer));
    CHECK(submit(0, NULL, buffer, 0, NULL, NULL));
    CHECK(clFinish(rig->host.queue));
    expect("a command buffer runs", read_out(rig->host.queue, rig->out), GOOD + 1);
    expect("and is said to be unchecked", news("unchecked"), 1);
    CHECK(release(buffer));
}

void scene_kernels(struct rig *rig, const char *word)
{
    (void)word;
    cl_command_queue queue = rig->host.queue;
    cl_program program = host_build(&rig->host, mark_source, "-DBIAS=0");
    cl_kernel kernel;
    CHECK(clCreateKernelsInProgram(program, 1, &kernel, NULL));
    CHECK(clReleaseProgram(program));
    CHECK(clRetainKernel(kernel));
    CHECK(clReleaseKernel(kernel));
    set_arguments(kernel, rig->out, BAD);
    CHECK(clEnqueueTask(queue, kernel, 0, NULL, NULL));
    CHECK(clReleaseKernel(kernel));
    expect("a task from clCreateKernelsInProgram runs", read_out(queue, rig->out), BAD);
    expect("and reports after its kernel and program are released", news("assert"), 1);
    cloned(rig);
    unbounded(rig);
    command_buffer(rig);
}

/* A driver's thread may hold references for a moment after a command has ended, so a count above
 * the usual one is given time to fall. */
#define SHOW(query, object, name, usual)                                             \
    do {                                                                             \
        cl_uint number = CL_UINT_MAX;                                                \
        for (int tries = 0; number > (usual) && tries < 3000; tries++, usleep(1000)) \
            CHECK(query(object, name, sizeof number, &number, NULL));                \
        printf("%s %u\n", #name, number);                                            \
    } while (0)

/* Prints what must be the same with and without us. */
void scene_queries(struct rig *rig, const char *word)
{
    (void)word;
    const size_t one = 1, huge = 1 << 20;
    char text[512];
    cl_command_queue queue = rig->host.queue;
    cl_program program = host_build(
        &rig->host, "kernel void hop(global int *out, int by) { out[*out] = by; }", "-Werror");
    cl_kernel kernel = MAKE(clCreateKernel, program, "hop");
    cl_program owner;
    set_arguments(kernel, rig->out, 0);
    printf("index %d\n", clSetKernelArg(kernel, 2, sizeof(cl_mem), &rig->out));
    printf("dimensions %d\n",
           clEnqueueNDRangeKernel(queue, kernel, 0, NULL, &one, &one, 0, NULL, NULL));
    printf("group %d\n",
           clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &huge, &huge, 0, NULL, NULL));
    enqueue(queue, kernel, NULL, NULL);
    CHECK(clFinish(queue));
    SHOW(clGetKernelInfo, kernel, CL_KERNEL_NUM_ARGS, 2);
    CHECK(clGetKernelInfo(kernel, CL_KERNEL_PROGRAM, sizeof(cl_program), &owner, NULL));
    printf("owner %d\n", owner == program);
    CHECK(clGetProgramInfo(program, CL_PROGRAM_SOURCE, sizeof text, text, NULL));
    puts(text);
    CHECK(clGetProgramInfo(program, CL_PROGRAM_KERNEL_NAMES, sizeof text, text, NULL));
    puts(text);
    SHOW(clGetKernelInfo, kernel, CL_KERNEL_REFERENCE_COUNT, 1);
    SHOW(clGetProgramInfo, program, CL_PROGRAM_REFERENCE_COUNT, 2);
    /* On rusticl a kernel holds its buffers, and so does its twin. */
    CHECK(clReleaseKernel(kernel));
    SHOW(clGetMemObjectInfo, rig->out, CL_MEM_REFERENCE_COUNT, 1);
    CHECK(clReleaseProgram(program));
    CHECK(clReleaseMemObject(rig->out));
    SHOW(clGetCommandQueueInfo, queue, CL_QUEUE_REFERENCE_COUNT, 1);
    SHOW(clGetContextInfo, rig->host.context, CL_CONTEXT_REFERENCE_COUNT, 2);
    CHECK(clReleaseCommandQueue(queue));
    SHOW(clGetContextInfo, rig->host.context, CL_CONTEXT_REFERENCE_COUNT, 1);
}
