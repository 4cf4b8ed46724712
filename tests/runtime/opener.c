/* opener [LOADER]: a host that opens the loader itself, so that no preloaded symbol is ever called.
 * It takes the device of CLASSERT_DEVICE, reads past the end of a buffer, and closes the loader.
 * Then it does the same with LOADER. */
#include <CL/cl.h>
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

#define CL(name) ((__typeof__(name) *)dlsym(loader, #name))

static int peek(const char *path)
{
    void *loader = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    const char *choice = getenv("CLASSERT_DEVICE");
    const char *source = "kernel void peek(global int *in) { in[0] = in[in[0]]; }";
    unsigned platform = 0, device = 0;
    cl_platform_id platforms[32] = {0};
    cl_device_id devices[32] = {0};
    const size_t one = 1;
    int value = 1;
    if (choice)
        sscanf(choice, "%u:%u", &platform, &device);
    if (!loader || platform >= 32 || device >= 32 || CL(clGetPlatformIDs)(32, platforms, NULL) ||
        CL(clGetDeviceIDs)(platforms[platform], CL_DEVICE_TYPE_ALL, 32, devices, NULL))
        return 2;
    cl_context context = CL(clCreateContext)(NULL, 1, &devices[device], NULL, NULL, NULL);
    cl_command_queue queue = CL(clCreateCommandQueue)(context, devices[device], 0, NULL);
    cl_program program = CL(clCreateProgramWithSource)(context, 1, &source, NULL, NULL);
    CL(clBuildProgram)(program, 0, NULL, "", NULL, NULL);
    cl_kernel kernel = CL(clCreateKernel)(program, "peek", NULL);
    cl_mem in = CL(clCreateBuffer)(context, CL_MEM_COPY_HOST_PTR, sizeof value, &value, NULL);
    if (CL(clSetKernelArg)(kernel, 0, sizeof(cl_mem), &in) ||
        CL(clEnqueueNDRangeKernel)(queue, kernel, 1, NULL, &one, &one, 0, NULL, NULL) ||
        CL(clEnqueueReadBuffer)(queue, in, CL_TRUE, 0, sizeof value, &value, 0, NULL, NULL))
        return 2;
    printf("read %d\n", value);
    CL(clReleaseMemObject)(in);
    CL(clReleaseKernel)(kernel);
    CL(clReleaseProgram)(program);
    CL(clReleaseCommandQueue)(queue);
    CL(clReleaseContext)(context);
    return dlclose(loader);
}

int main(int count, char **words)
{
    int status = peek("libOpenCL.so.1");
    return status || count < 2 ? status : peek(words[1]);
}
