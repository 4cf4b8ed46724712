/* A stranger's host: plain OpenCL, with a kernel that fails an assertion and overruns its buffer.
 * tarball.test builds it with and without the installed library. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>

static const char *source = "#line 1 \"fill.cl\"\n"
                            "#include \"assert.cl\"\n"
                            "kernel void fill(global int *out, int n) {\n"
                            "    int i = get_global_id(0);\n"
                            "    assert(i < n);\n"
                            "    out[i] = i * i;\n"
                            "}\n";

static void check(cl_int status)
{
    if (!status)
        return;
    fprintf(stderr, "OpenCL error %d\n", status);
    exit(3);
}

static cl_device_id choose_device(void)
{
    enum { ROOM = 16 };
    char *choice = getenv("CLASSERT_DEVICE");
    unsigned long p = choice ? strtoul(choice, &choice, 10) : 0;
    unsigned long d = choice && *choice == ':' ? strtoul(choice + 1, NULL, 10) : 0;
    cl_platform_id platforms[ROOM] = {0};
    cl_device_id devices[ROOM] = {0};
    check(clGetPlatformIDs(ROOM, platforms, NULL));
    while (p < ROOM && platforms[p] &&
           clGetDeviceIDs(platforms[p], CL_DEVICE_TYPE_ALL, ROOM, devices, NULL))
        p++;
    return d < ROOM ? devices[d] : NULL;
}

int main(void)
{
    cl_int status, squares[4], count = 4;
    size_t one_too_many = 5;
    cl_device_id device = choose_device();
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
    check(status);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    check(clBuildProgram(program, 1, &device, "", NULL, NULL));
    cl_kernel kernel = clCreateKernel(program, "fill", NULL);
    cl_mem out = clCreateBuffer(context, CL_MEM_READ_WRITE, sizeof squares, NULL, NULL);
    check(clSetKernelArg(kernel, 0, sizeof out, &out));
    check(clSetKernelArg(kernel, 1, sizeof count, &count));
    check(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &one_too_many, NULL, 0, NULL, NULL));
    check(clEnqueueReadBuffer(queue, out, CL_TRUE, 0, sizeof squares, squares, 0, NULL, NULL));
    printf("%d %d %d %d\n", squares[0], squares[1], squares[2], squares[3]);
    clReleaseMemObject(out);
    clReleaseKernel(kernel);
    clReleaseProgram(program);
    clReleaseCommandQueue(queue);
    clReleaseContext(context);
    return 0;
}
