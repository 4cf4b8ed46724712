/* Runs kernel/example.cl with nothing of classert but assert.cl. This host makes the two buffers
 * that ASSERT_PARAMS asks for, and reads the failure out of them.
 *
 *   header-alone [P[:D]]
 */
#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 120
#endif

#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#ifndef SOURCE_DIR
#define SOURCE_DIR "."
#endif

enum { MAX_LISTED = 64 };

static void must(cl_int status, const char *what)
{
    if (status != CL_SUCCESS) {
        fprintf(stderr, "header-alone: %s: error %d\n", what, status);
        exit(EXIT_FAILURE);
    }
}

/* With no choice, the first device of the first platform that has one. */
static cl_device_id find_device(const char *choice)
{
    cl_platform_id platforms[MAX_LISTED];
    cl_device_id devices[MAX_LISTED];
    cl_uint platform_count, count, wanted = 0, d = 0;

    if (choice && sscanf(choice, "%u:%u", &wanted, &d) < 1)
        must(CL_INVALID_VALUE, "expected P or P:D");
    must(clGetPlatformIDs(MAX_LISTED, platforms, &platform_count), "no platform");
    for (cl_uint p = 0; p < platform_count && p < MAX_LISTED; p++)
        if ((!choice || p == wanted) &&
            clGetDeviceIDs(platforms[p], CL_DEVICE_TYPE_ALL, MAX_LISTED, devices, &count) ==
                CL_SUCCESS &&
            d < count && d < MAX_LISTED)
            return devices[d];
    must(CL_DEVICE_NOT_FOUND, "no such device");
    return NULL;
}

static cl_program build(cl_context context, cl_device_id device)
{
    /* Drivers disagree on how to quote a space in -I, so the paths are relative. */
    if (chdir(SOURCE_DIR) != 0) {
        perror(SOURCE_DIR);
        exit(EXIT_FAILURE);
    }

    cl_int status;
    const char *source = "#include \"example.cl\"\n";
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, &status);
    must(status, "program");
    status = clBuildProgram(program, 1, &device, "-I kernel -I OpenCL", NULL, NULL);
    if (status != CL_SUCCESS) {
        static char log[1 << 16];
        clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof log, log, NULL);
        fputs(log, stderr);
    }
    must(status, "build");
    return program;
}

int main(int argc, char **argv)
{
    cl_int status;
    cl_device_id device = find_device(argc > 1 ? argv[1] : NULL);
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
    must(status, "context");
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, &status);
    must(status, "queue");
    cl_program program = build(context, device);
    cl_kernel kernel = clCreateKernel(program, "example", &status);
    must(status, "kernel");

    /* The protocol's buffers, `words` and `real`, come last and start as zero. */
    cl_uint n = 666, results[2] = {0};
    cl_ulong words[2] = {0};
    cl_float real = 0;
    enum { BUFFERS = 3 };
    struct {
        void *host;
        size_t size;
        cl_mem mem;
    } buffers[BUFFERS] = {
        {results, sizeof results, NULL}, {words, sizeof words, NULL}, {&real, sizeof real, NULL}};

    must(clSetKernelArg(kernel, 0, sizeof n, &n), "argument");
    for (cl_uint i = 0; i < BUFFERS; i++) {
        buffers[i].mem = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, buffers[i].size,
                                        buffers[i].host, &status);
        must(status, "buffer");
        must(clSetKernelArg(kernel, 1 + i, sizeof(cl_mem), &buffers[i].mem), "argument");
    }
    size_t local = 4, global = 3 * local;
    must(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &global, &local, 0, NULL, NULL), "launch");
    for (cl_uint i = 0; i < BUFFERS; i++) {
        must(clEnqueueReadBuffer(queue, buffers[i].mem, CL_TRUE, 0, buffers[i].size,
                                 buffers[i].host, 0, NULL, NULL),
             "read");
        clReleaseMemObject(buffers[i].mem);
    }

    if (words[0] != 0)
        printf("example.cl:%llu: assertion failed, with integer %llu and float %g\n",
               (unsigned long long)words[0], (unsigned long long)words[1], real);
    printf("results: %u %u\n", results[0], results[1]);

    clReleaseKernel(kernel);
    clReleaseProgram(program);
    clReleaseCommandQueue(queue);
    clReleaseContext(context);
    return EXIT_SUCCESS;
}
