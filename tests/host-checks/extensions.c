/* Scenes for extensions' functions, on the layer of vendor.c and with the uninit check on;
 * scenes.py says what the comments mean. */
#include "scenes.h"

#include <CL/cl_icd.h>

#define EVENTS cl_uint, const cl_event *, cl_event *
#define FIND(name, result, ...) \
    ((result(*)(__VA_ARGS__))clGetExtensionFunctionAddressForPlatform(host.platform, #name))
#define COPY \
    FIND(clEnqueueMemcpyINTEL, cl_int, cl_command_queue, cl_bool, void *, void *, size_t, EVENTS)
#define CLEAR FIND(clEnqueueClearACME, cl_int, cl_command_queue, cl_mem, size_t, EVENTS)
#define FRESH() MAKE(clCreateBuffer, host.context, 0, BYTES, NULL)
#define READ(queue, buffer) \
    CHECK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof word, &word, 0, NULL, NULL))

static int word;

/* Its program has been released, after which Intel's driver answers no query about that. Faults are
 * given the line of the caller. */
static cl_kernel new_kernel(int line, cl_mem buffer)
{
    char source[256];
    snprintf(source, sizeof source,
             "#line %d \"%s\"\n"
             "kernel void advance(global int *a) { a[get_global_id(0)] += 1; }",
             line, __FILE__);
    cl_program program = host_build(&host, source, NULL);
    cl_kernel kernel = MAKE(clCreateKernel, program, "advance");
    CHECK(clReleaseProgram(program));
    CHECK(SET(kernel, 0, buffer));
    return kernel;
}

#define STEP(buffer)                                                \
    do {                                                            \
        CHECK(RUN(host.queue, new_kernel(__LINE__, buffer), 0, 4)); \
        CHECK(clFinish(host.queue));                                \
    } while (0)

static void asking_changes_nothing(void)
{
    EXPECT(CLEAR && COPY && FIND(clConvertImageAMD, cl_mem, void));
    STEP(FRESH()); // uninit: a[
    cl_command_queue other = QUEUE(0);
    cl_mem buffer = BUFFER();
    FILL(host.queue, buffer); // other
    FILL(other, buffer);      // hazard: missing wait
    CHECK(clFinish(other));
    CHECK(clReleaseMemObject(buffer)); // other
    EXPECT(clRetainMemObject(buffer)); // api: released already
}

static void memory_of_opengl(void)
{
    cl_mem shared = MAKE(clCreateFromGLBuffer, host.context, CL_MEM_READ_WRITE, BYTES);
    CHECK(clEnqueueAcquireGLObjects(host.queue, 1, &shared, 0, NULL, NULL));
    STEP(shared);
    STEP(PART(shared, 512, 64));
}

static void a_part_of_an_extensions_buffer(void)
{
    cl_mem whole = MAKE(FIND(clCreateBufferNV, cl_mem, cl_context, cl_mem_flags, cl_bitfield,
                             size_t, void *, cl_int *),
                        host.context, CL_MEM_READ_WRITE, 0, BYTES, NULL);
    FILL(host.queue, whole);
    STEP(PART(whole, 0, 64));
    STEP(FRESH()); // uninit: a[
}

static void unified_memory(void)
{
    if (lacks_svm(CL_DEVICE_SVM_COARSE_GRAIN_BUFFER))
        return;
    cl_command_queue other = QUEUE(0);
    int *shared = clSVMAlloc(host.context, CL_MEM_READ_WRITE, BYTES, 0), seven = 7;
    cl_kernel step = new_kernel(__LINE__, NULL); // uninit: a[4]
    cl_event done;
    CHECK(FIND(clSetKernelArgMemPointerINTEL, cl_int, cl_kernel, cl_uint, void *)(step, 0, shared));
    CHECK(FIND(clEnqueueMemFillINTEL, cl_int, cl_command_queue, void *, void *, size_t, size_t,
               EVENTS)(other, shared, &seven, sizeof seven, 16, 0, NULL, &done));
    CHECK(clFlush(other));
    CHECK(COPY(host.queue, CL_TRUE, &word, shared, sizeof word, 1, &done, NULL));
    CHECK(RUN(host.queue, step, 0, 5));
    CHECK(COPY(host.queue, CL_TRUE, &word, shared, sizeof word, 0, NULL, NULL));
    EXPECT(word == 8);
    CHECK(RUN(host.queue, step, 0, 4));                                     // other
    CHECK(COPY(other, CL_TRUE, &word, shared, sizeof word, 0, NULL, NULL)); // hazard: MemcpyINTEL
    CHECK(clFinish(host.queue));
}

static void an_allocation_of_unified_memory(void)
{
    if (lacks_svm(CL_DEVICE_SVM_FINE_GRAIN_BUFFER))
        return;
    int *shared = MAKE(FIND(clSharedMemAllocINTEL, void *, cl_context, cl_device_id, void *, size_t,
                            cl_uint, cl_int *),
                       host.context, host.device, NULL, 16, 0);
    cl_kernel step = new_kernel(__LINE__, NULL); // bounds: a[4]
    shared[3] = 1;
    CHECK(FIND(clSetKernelArgMemPointerINTEL, cl_int, cl_kernel, cl_uint, void *)(step, 0,
                                                                                  shared + 1));
    CHECK(RUN(host.queue, step, 2, 2));
    CHECK(clFinish(host.queue));
    EXPECT(shared[3] == 2);
    CHECK(FIND(clMemBlockingFreeINTEL, cl_int, cl_context, void *)(host.context, shared));
    EXPECT(RUN(host.queue, step, 0, 1)); // api: freed before the launch
}

static void an_acquire_orders_its_queue(void)
{
    cl_command_queue other = QUEUE(0);
    cl_mem first = BUFFER(), second = BUFFER();
    cl_event done;
    CHECK(FILL_AFTER(host.queue, first, NULL, &done));
    FILL(host.queue, second); // other
    CHECK(clFlush(host.queue));
    CHECK(FIND(clEnqueueAcquireExternalMemObjectsKHR, cl_int, cl_command_queue, cl_uint, cl_mem *,
               EVENTS)(other, 0, NULL, 1, &done, NULL));
    READ(other, first);
    READ(other, second); // hazard: missing wait
    CHECK(clFinish(host.queue));
}

/* Alone, because buffers count as written after it. */
static void a_command_buffer_orders_its_queue(void)
{
    char extensions[16384] = "";
    clGetDeviceInfo(host.device, CL_DEVICE_EXTENSIONS, sizeof extensions, extensions, NULL);
    if (lacks(!strstr(extensions, "cl_khr_command_buffer"), "command buffers"))
        return;
    cl_command_queue other = QUEUE(0);
    cl_mem first = BUFFER(), second = BUFFER();
    cl_event done;
    void *commands = MAKE(FIND(clCreateCommandBufferKHR, void *, cl_uint, void *, void *, cl_int *),
                          1, &other, NULL);
#define RECORD                                                                                  \
    FIND(clCommandNDRangeKernelKHR, cl_int, void *, void *, void *, cl_kernel, cl_uint, void *, \
         size_t *, size_t *, cl_uint, void *, void *, void *)
    cl_kernel kernel = new_kernel(__LINE__, BUFFER()); // unchecked: recorded into a command buffer
    size_t one = 1;
    CHECK(RECORD(commands, NULL, NULL, kernel, 1, NULL, &one, &one, 0, NULL, NULL, NULL));
    CHECK(FIND(clFinalizeCommandBufferKHR, cl_int, void *)(commands));
    CHECK(FILL_AFTER(host.queue, first, NULL, &done));
    CHECK(clFlush(host.queue));
#define REPLAY FIND(clEnqueueCommandBufferKHR, cl_int, cl_uint, void *, void *, EVENTS)
    CHECK(REPLAY(0, NULL, commands, 1, &done, NULL)); // unchecked: clEnqueueCommandBufferKHR may
    FILL(host.queue, second);                         // other
    READ(other, first);
    READ(other, second); // hazard: missing wait
    CHECK(clFinish(host.queue));
}

/* Alone, because it ends the hazard check, and buffers count as written after it. */
static void an_unknown_command(void)
{
    cl_command_queue other = QUEUE(0);
    cl_mem buffer = FRESH();
    cl_event done;
    CHECK(FILL_AFTER(other, buffer, NULL, &done));
    CHECK(clFlush(other));
    CHECK(CLEAR(host.queue, buffer, BYTES, 1, &done, NULL)); // unchecked: clEnqueueClearACME may
    CHECK(RUN(host.queue, new_kernel(__LINE__, buffer), 0, WORDS));
    CHECK(clFinish(host.queue));
}

/* Alone, because released objects are not judged after it. */
static void an_unknown_function_makes_an_object(void)
{
    cl_mem buffer = BUFFER();
    CHECK((*(cl_icd_dispatch **)buffer)->clRetainMemObject(buffer));
    CHECK(clReleaseMemObject(buffer));
#define CONVERT FIND(clConvertImageAMD, cl_mem, cl_context, cl_mem)
    cl_mem made = CONVERT(host.context, buffer); // unchecked: clConvertImageAMD may
    READ(host.queue, made);
    CHECK(clReleaseMemObject(made));
}

/* Alone, for the same reason. */
static void each_platform_keeps_its_function(void)
{
    typedef int64_t weigher(int, long, int, long, int, long, int, long, char, long, short, long,
                            int, long, int, long);
    weigher *weigh =
        (weigher *)clGetExtensionFunctionAddressForPlatform(host.platform, "clWeighACME");
    int64_t (*another)(void) = (int64_t(*)(void))clGetExtensionFunctionAddress("clWeighACME");
    for (int i = 0; i < 1000; i++)
        EXPECT(clGetExtensionFunctionAddress("clWeighACME") == (void *)another);
    EXPECT(another() == -1); // unchecked: clWeighACME may
    EXPECT(weigh(1, 0, 0, 0, 0, 0, -1, 0, -1, 0, 0, 0, 0, 0, 2, 1L << 40) ==
           14348907 - 19683 - 2187 + 6 + (1L << 40));
}

const struct scene scenes[] = {
    SCENE(asking_changes_nothing),
    SCENE(memory_of_opengl),
    SCENE(a_part_of_an_extensions_buffer),
    SCENE(unified_memory),
    SCENE(an_allocation_of_unified_memory),
    SCENE(an_acquire_orders_its_queue),
    SCENE(a_command_buffer_orders_its_queue),
    SCENE(an_unknown_command),
    SCENE(an_unknown_function_makes_an_object),
    SCENE(each_platform_keeps_its_function),
    {0},
};
