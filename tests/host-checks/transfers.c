/* Scenes for transfers that run past their memory, and for those that give the host what nothing
 * wrote. The uninit check is on; scenes.py says what the comments mean. */
#include "scenes.h"

static const char source[] =
    "kernel void flag(global int *a, int n) { if (get_global_id(0) < n) a[get_global_id(0)] = 1; "
    "}\n"
    "kernel void bin(global int *a, int n) { atomic_inc(a + get_global_id(0) % n); }\n";

static int words[WORDS];

static void launch(const char *name, cl_mem buffer, int n)
{
    static cl_program program;
    program = program ? program : host_build(&host, source, NULL);
    cl_kernel kernel = MAKE(clCreateKernel, program, name);
    CHECK(SET(kernel, 0, buffer));
    CHECK(SET(kernel, 1, n));
    CHECK(RUN(host.queue, kernel, 0, 16));
}

#define FRESH(flags) MAKE(clCreateBuffer, host.context, flags, BYTES, NULL)
#define READ(buffer, offset, size, to) \
    clEnqueueReadBuffer(host.queue, buffer, CL_TRUE, offset, size, to, 0, NULL, NULL)
#define WRITE(buffer, size, from) \
    clEnqueueWriteBuffer(host.queue, buffer, CL_TRUE, 0, size, from, 0, NULL, NULL)
#define MAP(buffer, flags, offset, size) \
    MAKE(clEnqueueMapBuffer, host.queue, buffer, CL_TRUE, flags, offset, size, 0, NULL, NULL)
#define UNMAP(buffer, view) CHECK(clEnqueueUnmapMemObject(host.queue, buffer, view, 0, NULL, NULL))
#define COPY(to, from, size) clEnqueueSVMMemcpy(host.queue, CL_TRUE, to, from, size, 0, NULL, NULL)
#define ROWS(buffer, rows, to)                                                           \
    clEnqueueReadBufferRect(host.queue, buffer, CL_TRUE, (size_t[3]){0}, (size_t[3]){0}, \
                            (size_t[3]){8, rows, 1}, 128, 0, 32, 0, to, 0, NULL, NULL)
#define ROW_AT(buffer, row, to)                                                               \
    clEnqueueReadBufferRect(host.queue, buffer, CL_TRUE, (size_t[3]){0}, (size_t[3]){0, row}, \
                            (size_t[3]){8, 1, 1}, 128, 0, 32, 0, to, 0, NULL, NULL)
#define REFUSED(call) EXPECT((call) == CL_INVALID_VALUE)

static void past_a_mapped_region(void)
{
    cl_mem pinned = FRESH(CL_MEM_ALLOC_HOST_PTR), data = BUFFER();
    char *view = MAP(pinned, CL_MAP_READ | CL_MAP_WRITE, 0, 128); // other
    CHECK(READ(data, 0, 128, view));
    REFUSED(READ(data, 0, 129, view));   // bounds: write: clEnqueueReadBuffer runs 1 byte past
    REFUSED(WRITE(data, 64, view + 96)); // bounds: read: | 32 bytes past | from offset 96
    CHECK(ROWS(data, 4, view));
    REFUSED(ROWS(data, 5, view)); // bounds: 8 bytes past the end of a mapped region
    CHECK(ROW_AT(data, 3, view));
    REFUSED(ROW_AT(data, 4, view)); // bounds: 8 bytes past | from offset 128
    UNMAP(pinned, view);
}

static void mapped_again(void)
{
    cl_mem pinned = FRESH(CL_MEM_ALLOC_HOST_PTR), data = BUFFER();
    UNMAP(pinned, MAP(pinned, CL_MAP_WRITE, 0, 16));
    char *whole = MAP(pinned, CL_MAP_READ, 0, BYTES), *part = MAP(pinned, CL_MAP_READ, 0, 16);
    CHECK(WRITE(data, BYTES, whole));
    UNMAP(pinned, part);
    CHECK(WRITE(data, BYTES, whole));
    UNMAP(pinned, whole);
}

static void a_mapped_loan_is_the_hosts_memory(void)
{
    static int own[WORDS];
    cl_mem lent = MAKE(clCreateBuffer, host.context, CL_MEM_USE_HOST_PTR, 64, own);
    void *view = MAP(lent, CL_MAP_READ, 0, 64);
    CHECK(WRITE(BUFFER(), BYTES, own));
    UNMAP(lent, view);
}

static void past_an_allocation(void)
{
    if (lacks_svm(CL_DEVICE_SVM_COARSE_GRAIN_BUFFER))
        return;
    char *svm = clSVMAlloc(host.context, CL_MEM_READ_WRITE, 100, 0); // other
#define FILL_SVM(size) clEnqueueSVMMemFill(host.queue, svm, "", 1, size, 0, NULL, NULL)
#define MAP_SVM(size) clEnqueueSVMMap(host.queue, CL_TRUE, CL_MAP_WRITE, svm, size, 0, NULL, NULL)
    CHECK(COPY(svm, words, 100));
    REFUSED(COPY(svm, words, 104)); // bounds: write: | 4 bytes past the end of an SVM allocation
    REFUSED(COPY(words, svm + 50, 100)); // bounds: read: | from offset 50
    REFUSED(FILL_SVM(101));              // bounds: clEnqueueSVMMemFill
    REFUSED(MAP_SVM(400));               // bounds: clEnqueueSVMMap
    clSVMFree(host.context, svm);
}

static void nothing_wrote_it(void)
{
    cl_mem fresh = FRESH(0);         // other
    CHECK(READ(fresh, 0, 8, words)); // uninit: clEnqueueReadBuffer gives the host 8 bytes
    launch("flag", fresh, 0);
    CHECK(READ(fresh, 4, 8, words)); // uninit: at offset 4 of a buffer of 1024 bytes
    launch("bin", fresh, 4);
    UNMAP(fresh, MAP(fresh, CL_MAP_READ, 0, 16)); // uninit: clEnqueueMapBuffer
    CHECK(ROWS(fresh, 2, words));                 // uninit: gives the host 16 bytes
}

static void a_read_that_does_not_block(void)
{
    cl_device_type type;
    CHECK(clGetDeviceInfo(host.device, CL_DEVICE_TYPE, sizeof type, &type, NULL));
    if (lacks(!(type & CL_DEVICE_TYPE_CPU), "reads that may be left pending"))
        return;
    cl_mem fresh = FRESH(0); // other
    launch("flag", fresh, 0);
#define FETCH() CHECK(clEnqueueReadBuffer(host.queue, fresh, CL_FALSE, 0, 4, words, 0, NULL, NULL))
    FETCH(); // uninit: gives the host 4 bytes
    launch("flag", fresh, 16);
    CHECK(clFinish(host.queue));
}

static void a_copy_of_nothing(void)
{
    cl_mem copy = BUFFER(); // other
    CHECK(clEnqueueCopyBuffer(host.queue, FRESH(0), copy, 0, 0, 64, 0, NULL, NULL));
    CHECK(READ(copy, 0, 64, words)); // uninit: 64 bytes
    CHECK(READ(copy, 0, 65, words));
}

static void partly_written(void)
{
    cl_mem by_kernel = FRESH(0), by_host = FRESH(0); // other
    launch("flag", by_kernel, 1);
    CHECK(READ(by_kernel, 0, BYTES, words));
    CHECK(READ(by_kernel, 0, BYTES, words));
    CHECK(READ(by_kernel, 4, 8, words)); // uninit: at offset 4
    CHECK(WRITE(by_host, 1, words));
    CHECK(READ(by_host, 0, BYTES, words));
    CHECK(READ(by_host, 1, 8, words)); // uninit: at offset 1
    EXPECT(READ(by_host, 1, BYTES, words));
}

static void maps_that_read_nothing(void)
{
    cl_mem fresh = FRESH(0), pinned = FRESH(CL_MEM_ALLOC_HOST_PTR);
    UNMAP(fresh, MAP(fresh, CL_MAP_READ | CL_MAP_WRITE, 0, BYTES));
    UNMAP(pinned, MAP(pinned, CL_MAP_READ, 0, BYTES));
    CHECK(clFinish(host.queue));
}

const struct scene scenes[] = {
    SCENE(past_a_mapped_region),
    SCENE(mapped_again),
    SCENE(a_mapped_loan_is_the_hosts_memory),
    SCENE(past_an_allocation),
    SCENE(nothing_wrote_it),
    SCENE(a_read_that_does_not_block),
    SCENE(a_copy_of_nothing),
    SCENE(partly_written),
    SCENE(maps_that_read_nothing),
    {0},
};
