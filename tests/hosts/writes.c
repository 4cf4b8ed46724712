/* Writes to new buffers of 8 ints in every way that a host can, and has a kernel use each int.
 * Prints one line for each scene: the number of that launch, the ints that are still unwritten as
 * it should find them, and the scene's name. */
#include "host.h"

#include <stdbool.h>
#include <stdio.h>
#include <string.h>

enum { COUNT = 8, INT = sizeof(cl_int), SIZE = COUNT * INT };

static const char source[] =
    "#define USE(i) out[i] = a[i] + 1;\n"
    "kernel void use(global const int *a, global int *out) {\n"
    "USE(0)\nUSE(1)\nUSE(2)\nUSE(3)\nUSE(4)\nUSE(5)\nUSE(6)\nUSE(7)\n}\n"
    "kernel void set(global int *a) { a[get_global_id(0)] = 1; }\n"
    "kernel void skipped(global int *a) { *a = 1; }\n"
    "kernel void hidden(global int *a) { global int *kept[1] = {a}; *kept[0] = 1; }\n"
    "kernel void copy(global int *to, global int *from) { to[1] = from[1]; }\n";

static struct host host;
static cl_program program;
static cl_mem out;
static int launches;
static cl_int data[4096];

static cl_mem buffer_with(cl_mem_flags flags, size_t size)
{
    cl_int error;
    void *contents = flags & (CL_MEM_COPY_HOST_PTR | CL_MEM_USE_HOST_PTR) ? data : NULL;
    cl_mem buffer = clCreateBuffer(host.context, flags, size, contents, &error);
    host_check(error, "clCreateBuffer");
    return buffer;
}

static cl_mem fresh(void)
{
    return buffer_with(0, SIZE);
}

/* The first argument is `svm` if `first` is NULL. */
static void launch(cl_command_queue queue, const char *name, size_t items, cl_mem first, void *svm,
                   cl_mem second)
{
    cl_int error;
    cl_kernel kernel = clCreateKernel(program, name, &error);
    host_check(error, "clCreateKernel");
    CHECK(first ? clSetKernelArg(kernel, 0, sizeof(cl_mem), &first)
                : clSetKernelArgSVMPointer(kernel, 0, svm));
    if (second)
        CHECK(clSetKernelArg(kernel, 1, sizeof(cl_mem), &second));
    CHECK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, &(size_t){1}, 0, NULL, NULL));
    CHECK(clReleaseKernel(kernel));
    launches++;
}

static void expect_in(const char *name, cl_mem buffer, void *svm, const char *unwritten)
{
    launch(host.queue, "use", 1, buffer, svm, out);
    CHECK(clFinish(host.queue));
    printf("%d %s %s\n", launches, unwritten, name);
}

/* Releases the buffer. */
static void expect(const char *name, cl_mem buffer, const char *unwritten)
{
    expect_in(name, buffer, NULL, unwritten);
    CHECK(clReleaseMemObject(buffer));
}

static cl_mem written(cl_mem buffer, size_t first, size_t count)
{
    CHECK(clEnqueueWriteBuffer(host.queue, buffer, CL_TRUE, first * INT, count * INT, data, 0, NULL,
                               NULL));
    return buffer;
}

static cl_mem after(const char *kernel, size_t items, cl_mem buffer)
{
    launch(host.queue, kernel, items, buffer, NULL, NULL);
    return buffer;
}

static cl_mem mapped(cl_mem buffer, cl_map_flags flags)
{
    cl_int error;
    void *at = clEnqueueMapBuffer(host.queue, buffer, CL_TRUE, flags, INT, (size_t)3 * INT, 0, NULL,
                                  NULL, &error);
    host_check(error, "clEnqueueMapBuffer");
    CHECK(clEnqueueUnmapMemObject(host.queue, buffer, at, 0, NULL, NULL));
    return buffer;
}

static void try_writes(void)
{
    expect("a new buffer", fresh(), "01234567");
    expect("CL_MEM_ALLOC_HOST_PTR", buffer_with(CL_MEM_ALLOC_HOST_PTR, SIZE), "01234567");
    expect("CL_MEM_COPY_HOST_PTR", buffer_with(CL_MEM_COPY_HOST_PTR, SIZE), "-");
    expect("CL_MEM_USE_HOST_PTR", buffer_with(CL_MEM_USE_HOST_PTR, SIZE), "-");
    expect("two writes", written(written(fresh(), 5, 2), 0, 2), "2347");
    expect("writes that meet", written(written(written(fresh(), 5, 3), 0, 2), 1, 5), "-");
    expect("a map for writing", mapped(fresh(), CL_MAP_WRITE), "04567");
    expect("a map for reading", mapped(fresh(), CL_MAP_READ), "01234567");
    cl_mem buffer = fresh();
    CHECK(clEnqueueFillBuffer(host.queue, buffer, data, INT, (size_t)2 * INT, (size_t)5 * INT, 0,
                              NULL, NULL));
    expect("a fill", buffer, "017");
    buffer = fresh();
    CHECK(clEnqueueWriteBufferRect(host.queue, buffer, CL_TRUE, (size_t[]){INT, 0, 0},
                                   (size_t[3]){0}, (size_t[]){(size_t)2 * INT, 2, 1},
                                   (size_t)4 * INT, 0, 0, 0, data, 0, NULL, NULL));
    expect("a write of a rectangle", buffer, "0347");
}

static void try_launches(void)
{
    expect("a launch, and then a write", written(after("set", 3, fresh()), 6, 1), "3457");
    expect("a launch that writes all", after("set", 1, after("set", COUNT, fresh())), "-");
    CHECK(clReleaseMemObject(after("set", COUNT - 1, fresh())));
    expect("a buffer that follows a written one", fresh(), "01234567");
    expect("a launch that ran unchecked", after("skipped", 1, fresh()), "-");
    expect("a write that the twin cannot follow", after("hidden", 1, fresh()), "-");
    cl_mem to = buffer_with(CL_MEM_COPY_HOST_PTR, SIZE), from = fresh();
    launch(host.queue, "copy", 1, to, NULL, from);
    expect("a kernel's plain copy", to, "1");

    cl_int error;
    cl_command_queue other = clCreateCommandQueue(host.context, host.device, 0, &error);
    host_check(error, "clCreateCommandQueue");
    launch(other, "set", 2, from, NULL, NULL);
    CHECK(clFinish(other));
    expect("a launch on another queue", from, "234567");
    CHECK(clReleaseCommandQueue(other));
}

static void try_copies(void)
{
    cl_mem from = written(after("set", 2, fresh()), 3, 1), to = written(fresh(), 0, COUNT);
    CHECK(clEnqueueCopyBuffer(host.queue, from, to, 0, (size_t)2 * INT, (size_t)5 * INT, 0, NULL,
                              NULL));
    expect("a copy", to, "46");
    to = fresh();
    CHECK(clEnqueueCopyBufferRect(host.queue, from, to, (size_t[3]){0}, (size_t[3]){0},
                                  (size_t[]){(size_t)2 * INT, 2, 1}, 0, 0, (size_t)4 * INT, 0, 0,
                                  NULL, NULL));
    expect("a copy of a rectangle", to, "23467");
    expect("the source of copies", from, "24567");

    cl_int error;
    cl_mem whole = buffer_with(0, sizeof data);
    cl_buffer_region region = {sizeof data / 2, SIZE};
    cl_mem part = clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, &error);
    host_check(error, "clCreateSubBuffer");
    written(whole, region.origin / INT + 6, 1);
    expect("a sub-buffer", written(after("set", 2, part), 4, 1), "2357");
    expect("its parent", whole, "01234567");
}

static void try_image(void)
{
    cl_int error;
    cl_image_desc shape = {
        .image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = 1, .image_height = 1};
    cl_mem image = clCreateImage(host.context, CL_MEM_COPY_HOST_PTR,
                                 &(cl_image_format){CL_RGBA, CL_FLOAT}, &shape, data, &error);
    host_check(error, "clCreateImage");
    cl_mem buffer = fresh();
    CHECK(clEnqueueCopyImageToBuffer(host.queue, image, buffer, (size_t[3]){0}, (size_t[]){1, 1, 1},
                                     0, 0, NULL, NULL));
    expect("a copy from an image", buffer, "4567");
    CHECK(clReleaseMemObject(image));
}

static void try_svm(void)
{
    cl_int *svm = clSVMAlloc(host.context, CL_MEM_READ_WRITE, SIZE + INT, 0);
    CHECK(clEnqueueSVMMemcpy(host.queue, CL_TRUE, svm + 1, data, INT, 0, NULL, NULL));
    CHECK(clEnqueueSVMMemFill(host.queue, svm + 3, data, INT, INT, 0, NULL, NULL));
    launch(host.queue, "set", 1, NULL, svm + 8, NULL);
    CHECK(clEnqueueSVMMap(host.queue, CL_TRUE, CL_MAP_WRITE, svm + 5, INT, 0, NULL, NULL));
    CHECK(clEnqueueSVMUnmap(host.queue, svm + 5, 0, NULL, NULL));
    /* Indices count from the start of the allocation. */
    expect_in("SVM", NULL, svm + 1, "2467");
    clSVMFree(host.context, svm);
}

/* The launch is enqueued first, and runs last. */
static void try_user_event(void)
{
    cl_int error;
    cl_mem buffer = fresh();
    cl_command_queue other = clCreateCommandQueue(host.context, host.device, 0, &error);
    cl_event gate = clCreateUserEvent(host.context, &error);
    host_check(error, "clCreateUserEvent");
    CHECK(clEnqueueBarrierWithWaitList(other, 1, &gate, NULL));
    launch(other, "use", 1, buffer, NULL, out);
    written(buffer, 0, COUNT);
    CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
    CHECK(clFinish(other));
    printf("%d - a launch behind a user event\n", launches);
    CHECK(clReleaseEvent(gate));
    CHECK(clReleaseCommandQueue(other));
    CHECK(clReleaseMemObject(buffer));
}

/* The arguments name what else the device has: images, svm and user-events. */
int main(int argc, char **argv)
{
    host = host_open();
    program = host_build(&host, source, NULL);
    out = buffer_with(CL_MEM_COPY_HOST_PTR, SIZE);
    try_writes();
    try_launches();
    try_copies();
    for (int i = 1; i < argc; i++)
        (!strcmp(argv[i], "images") ? try_image
         : !strcmp(argv[i], "svm")  ? try_svm
                                    : try_user_event)();
    CHECK(clReleaseMemObject(out));
    CHECK(clReleaseProgram(program));
    host_close(&host);
    return 0;
}
