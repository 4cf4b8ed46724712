/* A driver whose platform is called NAME. It has no device, and refuses a context with an error
 * that no loader gives. */
#include <CL/cl_icd.h>
#include <stdio.h>
#include <string.h>

#ifndef NAME
#define NAME "empty"
#endif

cl_int clGetPlatformInfo(cl_platform_id platform, cl_platform_info name, size_t size, void *value,
                         size_t *size_ret)
{
    const char *text = name == CL_PLATFORM_EXTENSIONS ? "cl_khr_icd"
                       : name == CL_PLATFORM_VERSION  ? "OpenCL 1.2 "
                                                      : NAME;
    if (size_ret)
        *size_ret = strlen(text) + 1;
    if (value)
        snprintf(value, size, "%s", text);
    return platform ? CL_SUCCESS : CL_INVALID_PLATFORM;
}

static cl_int list_devices(cl_platform_id platform, cl_device_type type, cl_uint room,
                           cl_device_id *found, cl_uint *count)
{
    (void)platform, (void)type, (void)room, (void)found;
    if (count)
        *count = 0;
    return CL_DEVICE_NOT_FOUND;
}

static cl_context refuse(const cl_context_properties *properties, cl_device_type type,
                         void(CL_CALLBACK *notify)(const char *, const void *, size_t, void *),
                         void *data, cl_int *status)
{
    (void)properties, (void)type, (void)notify, (void)data;
    *status = -*NAME;
    return NULL;
}

cl_int clIcdGetPlatformIDsKHR(cl_uint room, cl_platform_id *found, cl_uint *count)
{
    static const cl_icd_dispatch functions = {.clGetPlatformInfo = clGetPlatformInfo,
                                              .clGetDeviceIDs = list_devices,
                                              .clCreateContextFromType = refuse};
    static const cl_icd_dispatch *platform = &functions;
    if (room)
        *found = (cl_platform_id)&platform;
    if (count)
        *count = 1;
    return CL_SUCCESS;
}

void *clGetExtensionFunctionAddress(const char *name)
{
    return strcmp(name, "clIcdGetPlatformIDsKHR") ? NULL : (void *)clIcdGetPlatformIDsKHR;
}
