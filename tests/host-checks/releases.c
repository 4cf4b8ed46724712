/* Scenes for objects that are used or released after their last release; scenes.py says what the
 * comments mean. Without classert, most of them would crash. */
#include "scenes.h"

#include <CL/cl_icd.h>
#include <semaphore.h>

static const char source[] =
    "kernel void add(global int *sums, global int *terms, ulong n) { *sums += *terms; }\n"
    "#ifdef __IMAGE_SUPPORT__\n"
    "kernel void look(read_only image2d_t image, sampler_t how) {}\n"
    "#endif\n";

#define FAILS(call, error) \
    host_check((call) != CL_INVALID_##error, #call " did not fail with " #error)
#define ASK(function, handle, name) function(handle, name, sizeof(cl_ulong), &(cl_ulong){0}, NULL)
#define CONTEXT(device) MAKE(clCreateContext, NULL, 1, &(device), NULL, NULL)
#define PROGRAM() MAKE(clCreateProgramWithSource, host.context, 1, (const char *[]){source}, NULL)
#define SAMPLER() MAKE(clCreateSampler, host.context, CL_FALSE, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST)
#define ADD(kernel) RUN(host.queue, kernel, 0, 1)

static cl_kernel new_kernel(const char *name)
{
    static cl_program program;
    program = program ? program : host_build(&host, source, NULL);
    return MAKE(clCreateKernel, program, name);
}

static cl_kernel new_add(cl_mem sums, cl_mem terms)
{
    cl_kernel add = new_kernel("add");
    CHECK(SET(add, 0, sums));
    CHECK(SET(add, 1, terms));
    CHECK(SET(add, 2, (cl_ulong){0}));
    return add;
}

static void buffers(void)
{
    cl_mem buffer = BUFFER();
    cl_int status;
    CHECK(clRetainMemObject(buffer));
    CHECK(clReleaseMemObject(buffer));
    FILL(host.queue, buffer);
    CHECK(clReleaseMemObject(buffer));                             // other
    FAILS(FILL_AFTER(host.queue, buffer, NULL, NULL), MEM_OBJECT); // api: a buffer | clCreateBuffer
    FAILS(clRetainMemObject(buffer), MEM_OBJECT);                  // api: clRetainMemObject
    FAILS(clReleaseMemObject(buffer), MEM_OBJECT);                 // api: one release too many
    clEnqueueMapBuffer(host.queue, buffer, 1, 1, 0, 4, 0, NULL, NULL, &status); // api: Map
    FAILS(status, MEM_OBJECT);
    FAILS(clEnqueueMigrateMemObjects(host.queue, 1, &buffer, 0, 0, 0, 0), MEM_OBJECT); // api: Mig
    CHECK(clFinish(host.queue));
}

static void events(void)
{
    cl_mem buffer = BUFFER();
    cl_event done;
    CHECK(FILL_AFTER(host.queue, buffer, NULL, &done));
    CHECK(clReleaseEvent(done));                                        // other
    FAILS(clWaitForEvents(1, &done), EVENT);                            // api: clEnqueueFillBuffer
    FAILS(FILL_AFTER(host.queue, buffer, done, NULL), EVENT_WAIT_LIST); // api: an event
    FAILS(clReleaseEvent(done), EVENT);                                 // api: too many
    CHECK(clFinish(host.queue));
    CHECK(clReleaseMemObject(buffer));
}

static void queues_and_contexts(void)
{
    cl_context context = CONTEXT(host.device);
    cl_command_queue queue = MAKE(clCreateCommandQueue, context, host.device, 0);
    CHECK(clReleaseCommandQueue(queue));                // other
    FAILS(clFinish(queue), COMMAND_QUEUE);              // api: a queue
    FAILS(clReleaseCommandQueue(queue), COMMAND_QUEUE); // api: too many
    CHECK(clReleaseContext(context));                   // other
    cl_int status;
    clCreateBuffer(context, 0, 4, NULL, &status); // api: a context
    FAILS(status, CONTEXT);
    FAILS(clReleaseContext(context), CONTEXT); // api: too many
}

static void programs_and_kernels(void)
{
    cl_program program = host_build(&host, source, NULL), named;
    cl_kernel kernels[2];
    cl_uint count;
    CHECK(clCreateKernelsInProgram(program, 2, kernels, &count));
    CHECK(clReleaseProgram(program));
    CHECK(clGetKernelInfo(*kernels, CL_KERNEL_PROGRAM, sizeof named, &named, NULL));
    /* Some drivers refuse this, but it is no fault. */
    if (!clRetainProgram(named))
        CHECK(clReleaseProgram(named));
    FAILS(clReleaseProgram(program), PROGRAM); // api: too many
    while (--count)
        CHECK(clReleaseKernel(kernels[count]));
    ASK(clGetProgramInfo, program, CL_PROGRAM_CONTEXT);
    CHECK(clReleaseKernel(*kernels));                 // other
    FAILS(ADD(*kernels), KERNEL);                     // api: clCreateKernelsInProgram
    FAILS(clSetKernelArg(*kernels, 0, 0, 0), KERNEL); // api: a kernel
    program = PROGRAM();
    CHECK(clReleaseProgram(program));                                   // other
    FAILS(clBuildProgram(program, 0, NULL, NULL, NULL, NULL), PROGRAM); // api: a program
}

static void arguments(void)
{
    cl_mem sums = BUFFER(), terms = BUFFER();
    cl_kernel add = new_add(sums, terms);
    CHECK(ADD(add));
    CHECK(clReleaseMemObject(terms));      // other
    FAILS(SET(add, 1, terms), MEM_OBJECT); // api: argument 1 of add, terms,
    CHECK(SET(add, 2, terms));
    CHECK(clFinish(host.queue));
    /* This may well get the same handle. */
    terms = BUFFER();
    FAILS(ADD(add), MEM_OBJECT); // api: terms | before the launch
    CHECK(SET(add, 1, terms));
    CHECK(ADD(add));
    CHECK(clReleaseMemObject(sums));
    CHECK(clReleaseMemObject(terms));
    CHECK(clReleaseKernel(add));
    CHECK(clFinish(host.queue));
}

static void samplers_and_images(void)
{
    if (lacks_images())
        return;
    cl_kernel look = new_kernel("look");
    cl_mem image = new_image();
    cl_sampler sampler = SAMPLER();
    CHECK(SET(look, 0, image));
    CHECK(SET(look, 1, sampler));
    CHECK(clReleaseSampler(sampler));          // other
    FAILS(ADD(look), SAMPLER);                 // api: how, is a sampler
    FAILS(clReleaseSampler(sampler), SAMPLER); // api: too many
    CHECK(clReleaseMemObject(image));          // other
    FAILS(ADD(look), MEM_OBJECT);              // api: is an image
    CHECK(clReleaseKernel(look));
}

static void svm(void)
{
    if (lacks_svm(CL_DEVICE_SVM_COARSE_GRAIN_BUFFER))
        return;
    cl_mem sums = BUFFER();
    int *terms = clSVMAlloc(host.context, CL_MEM_READ_WRITE, BYTES, 0);
    cl_kernel add = new_add(sums, sums);
    CHECK(clSetKernelArgSVMPointer(add, 1, terms + 4));
    cl_kernel clone = MAKE(clCloneKernel, add);
    CHECK(clReleaseKernel(add));
    /* A free that the driver refuses frees nothing. */
    FAILS(clEnqueueSVMFree(host.queue, 1, (void *[]){terms}, NULL, NULL, 1, NULL, NULL),
          EVENT_WAIT_LIST);
    CHECK(ADD(clone));
    CHECK(clFinish(host.queue));
    clSVMFree(host.context, terms); // other
    FAILS(ADD(clone), KERNEL_ARGS); // api: an SVM allocation that was freed
    clSVMFree(host.context, terms); // api: clSVMFree | freed already
    CHECK(clReleaseKernel(clone));
    CHECK(clReleaseMemObject(sums));
}

static void sub_devices(void)
{
    const cl_device_partition_property how[] = {CL_DEVICE_PARTITION_EQUALLY, 1, 0};
    cl_device_id parts[1024];
    cl_uint count = 0;
    clGetDeviceInfo(host.device, CL_DEVICE_PARTITION_MAX_SUB_DEVICES, sizeof count, &count, NULL);
    if (lacks(count < 2, "sub-devices"))
        return;
    CHECK(clCreateSubDevices(host.device, how, 1024, parts, &count));
    CHECK(clReleaseDevice(host.device));
    CHECK(clReleaseDevice(host.device));
    while (--count)
        CHECK(clReleaseDevice(parts[count]));
    CHECK(clReleaseDevice(*parts));                              // other
    FAILS(ASK(clGetDeviceInfo, *parts, CL_DEVICE_TYPE), DEVICE); // api: a sub-device
    FAILS(clReleaseDevice(*parts), DEVICE);                      // api: too many
}

static void kept_alive_by_another(void)
{
    cl_mem whole = BUFFER(), part = PART(whole, 0, 64);
    cl_kernel add = new_add(whole, whole);
    CHECK(clReleaseMemObject(whole));
    /* Some drivers refuse these, but they are no faults. */
    ASK(clGetMemObjectInfo, whole, CL_MEM_SIZE);
    ADD(add);
    CHECK(clFinish(host.queue));
    CHECK(clReleaseMemObject(part));
    FAILS(ADD(add), MEM_OBJECT); // api: sums
    CHECK(clReleaseKernel(add));

    cl_context context = CONTEXT(host.device);
    cl_command_queue queue = MAKE(clCreateCommandQueue, context, host.device, 0);
    CHECK(clReleaseContext(context));
    ASK(clGetContextInfo, context, CL_CONTEXT_NUM_DEVICES);
    CHECK(clReleaseCommandQueue(queue));
}

static void handles_come_again(void)
{
    for (int i = 0; i < 5000; i++) {
        cl_mem buffer = BUFFER();
        cl_event done;
        CHECK(FILL_AFTER(host.queue, buffer, NULL, &done));
        CHECK(clReleaseMemObject(buffer));
        if (i % 100 == 99)
            CHECK(clWaitForEvents(1, &done));
        CHECK(clReleaseEvent(done));
    }
}

static void CL_CALLBACK ask_and_post(cl_event event, cl_int state, void *called)
{
    (void)state;
    /* Some drivers refuse this, but it is no fault. */
    ASK(clGetEventInfo, event, CL_EVENT_COMMAND_TYPE);
    sem_post(called);
}

static void a_callback_keeps_its_event(void)
{
    cl_mem buffer = BUFFER();
    cl_event done;
    sem_t called;
    sem_init(&called, 0, 0);
    cl_event gate = MAKE(clCreateUserEvent, host.context);
    CHECK(FILL_AFTER(host.queue, buffer, gate, &done));
    CHECK(clSetEventCallback(done, CL_COMPLETE, ask_and_post, &called));
    CHECK(clReleaseEvent(done));
    CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
    CHECK(clFinish(host.queue));
    sem_wait(&called);
    CHECK(clReleaseEvent(gate));
    CHECK(clReleaseMemObject(buffer));
}

/* Alone, because buffers are not judged after it. The handles are those that the host has just
 * released, if the driver gives them out again. */
static void made_behind_our_back(void)
{
    const cl_icd_dispatch *driver = *(const cl_icd_dispatch **)host.context;
    cl_mem unseen = MAKE(driver->clCreateBuffer, host.context, 0, BYTES, NULL);
    FILL(host.queue, unseen);
    CHECK(clFinish(host.queue));
    for (int i = 0; i < 20; i++) {
        CHECK(clReleaseMemObject(BUFFER()));
        cl_mem again = MAKE(driver->clCreateBuffer, host.context, 0, BYTES, NULL);
        CHECK(clRetainMemObject(again));
        CHECK(clReleaseMemObject(again));
        CHECK(clReleaseMemObject(again));
    }
    CHECK(clReleaseMemObject(unseen));
}

const struct scene scenes[] = {
    SCENE(buffers),
    SCENE(events),
    SCENE(queues_and_contexts),
    SCENE(programs_and_kernels),
    SCENE(arguments),
    SCENE(samplers_and_images),
    SCENE(svm),
    SCENE(sub_devices),
    SCENE(kept_alive_by_another),
    SCENE(handles_come_again),
    SCENE(a_callback_keeps_its_event),
    SCENE(made_behind_our_back),
    {0},
};
