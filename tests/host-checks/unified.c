/* Scenes for unified shared memory, with the uninit and race checks on. Where the driver has none,
 * the layer of vendor.c stands in. scenes.py says what the comments mean. */
#include "scenes.h"

#include <CL/cl_icd.h>

#define CALL(name) ((name##_fn)clGetExtensionFunctionAddressForPlatform(host.platform, #name))
#define ON_DEVICE(size) MAKE(CALL(clDeviceMemAllocINTEL), host.context, host.device, NULL, size, 0)
#define SHARED(size) MAKE(CALL(clSharedMemAllocINTEL), host.context, host.device, NULL, size, 0)
#define ON_HOST(size) MAKE(CALL(clHostMemAllocINTEL), host.context, NULL, size, 0)
#define COPY(to, from, size) \
    CALL(clEnqueueMemcpyINTEL)(host.queue, CL_TRUE, to, from, size, 0, NULL, NULL)
#define ZERO(to, size) CALL(clEnqueueMemFillINTEL)(host.queue, to, "", 1, size, 0, NULL, NULL)
#define FREE(pointer) CALL(clMemFreeINTEL)(host.context, pointer)
#define PASS(kernel, index, pointer) CALL(clSetKernelArgMemPointerINTEL)(kernel, index, pointer)
#define KERNEL() new_kernel(__LINE__)
#define FINISH() CHECK(clFinish(host.queue))

static int words[WORDS];

/* Faults are given the line of the caller. */
static cl_kernel new_kernel(int line)
{
    char source[512];
    snprintf(source, sizeof source,
             "#ifdef __FAST_RELAXED_MATH__\n#define FAST 1\n#else\n#define FAST 0\n#endif\n"
             "#line %d \"%s\"\n"
             "kernel void shift(global int *in, global int *out) {"
             " out[get_global_id(0)] = in[(int)get_global_id(0) - 1] + 1 + FAST; }",
             line, __FILE__);
    return MAKE(clCreateKernel,
                host_build(&host, source, getenv("CHANGE") ? "-cl-fast-relaxed-math" : NULL),
                "shift");
}

static void shift(cl_kernel kernel, int *in, int *out, size_t count)
{
    CHECK(PASS(kernel, 0, in));
    CHECK(PASS(kernel, 1, out));
    CHECK(RUN(host.queue, kernel, 0, count));
}

static bool lacks_unified(void)
{
    return lacks_svm(CL_DEVICE_SVM_FINE_GRAIN_BUFFER);
}

static void a_device_allocation_starts_unwritten(void)
{
    if (lacks_unified())
        return;
    int *in = ON_DEVICE(64), *out = ON_DEVICE(64), *shared = SHARED(64);
    CHECK(COPY(words, out, 64));  // uninit: clEnqueueMemcpyINTEL gives the host 64 bytes
    CHECK(COPY(shared, out, 64)); // uninit: of an allocation of unified shared memory
    CHECK(ZERO(in, 16));
    shift(KERNEL(), in + 1, out, 4);
    shift(KERNEL(), in + 1, out, 5); // uninit: in[
    CHECK(COPY(words, out, 64));
}

static void the_host_writes_its_own(void)
{
    if (lacks_unified())
        return;
    int *in = ON_HOST(64), *out = SHARED(64);
    in[0] = 41;
    shift(KERNEL(), in + 1, out, 1);
    FINISH();
    EXPECT(*out == 42);
}

static void two_pointers_into_one_allocation(void)
{
    if (lacks_unified())
        return;
    int *all = ON_DEVICE(64);
    CHECK(ZERO(all, 64));
    shift(KERNEL(), all + 1, all + 8, 8);
    shift(KERNEL(), all + 1, all + 7, 8); // race: shift
    shift(KERNEL(), all, all + 8, 8);     // bounds: in[-1]
    FINISH();
}

static void transfers_past_the_end(void)
{
    if (lacks_unified())
        return;
    int *all = ON_DEVICE(64);        // other
    EXPECT(ZERO(all + 1, 64));       // bounds: clEnqueueMemFillINTEL runs 4 bytes past
    EXPECT(COPY(all, words, BYTES)); // bounds: of an allocation of unified shared memory
}

static void freed_while_in_use(void)
{
    if (lacks_unified())
        return;
    int *early = ON_DEVICE(64), *late = ON_DEVICE(64);
    CHECK(ZERO(late, 64));
    FINISH();
    CHECK(FREE(late));
    cl_event done;
    CHECK(CALL(clEnqueueMemFillINTEL)(host.queue, early, "", 1, 64, 0, NULL, &done)); // other
    /* The driver ends the fill, and classert does not see that the host knows. */
    CHECK((*(cl_icd_dispatch **)done)->clWaitForEvents(1, &done));
    CHECK(FREE(early)); // hazard: clMemFreeINTEL frees | waits for no command
    FINISH();
}

static void used_after_its_free(void)
{
    enum { LARGE = 1 << 26 }; /* which goes back to the system at once */
    if (lacks_unified())
        return;
    cl_kernel kernel = KERNEL();
    int *gone = ON_DEVICE(LARGE);
    CHECK(FREE(gone));                         // other
    EXPECT(FREE(gone));                        // api: clMemFreeINTEL was given | freed already
    EXPECT(PASS(kernel, 1, gone + LARGE / 8)); // api: argument 1 of shift, out,
    EXPECT(ZERO(gone + LARGE / 8, 64));        // api: clEnqueueMemFillINTEL was given
    EXPECT(COPY(words, gone + LARGE / 8, 64)); // api: clEnqueueMemcpyINTEL was given
}

/* unified-tools.test plays this. */
static void an_overrun_to_capture(void)
{
    if (!getenv("COUNT") || lacks_unified())
        return;
    int *all = ON_DEVICE(64);
    for (int i = 0; i < 8; i++)
        words[i] = i * i;
    CHECK(COPY(all, words, 32));
    shift(KERNEL(), all + 2, all + 10, strtoul(getenv("COUNT"), NULL, 10));
    CHECK(COPY(words, all, 64));
    EXPECT(words[15] == 37 || getenv("CHANGE"));
}

const struct scene scenes[] = {
    SCENE(a_device_allocation_starts_unwritten),
    SCENE(the_host_writes_its_own),
    SCENE(two_pointers_into_one_allocation),
    SCENE(transfers_past_the_end),
    SCENE(freed_while_in_use),
    SCENE(used_after_its_free),
    SCENE(an_overrun_to_capture),
    {0},
};
