#include "runtime/driver.h"

#include "base/files.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

cl_icd_dispatch next;
static cl_icd_dispatch loader;

/* RTLD_NEXT would find nothing where the host loads OpenCL privately, as Python does. */
static void open_loader(void)
{
    void *library = dlopen("libOpenCL.so.1", RTLD_NOW);
    if (!library)
        return;
#define NAME(name) *(void **)&loader.name = dlsym(library, #name);
#include "runtime/function_names.h"
    if (!next.clGetPlatformIDs)
        next = loader;
}

const cl_icd_dispatch *driver_loader(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, open_loader);
    return &loader;
}

/* No OpenCL call answers this, but a loader that has layers has to hold their variable's name. */
bool loader_has_layers(const char *path)
{
    return file_contains(path, "OPENCL_LAYERS");
}

char *device_text(cl_device_id device, cl_device_info name)
{
    size_t size = 0;
    next.clGetDeviceInfo(device, name, 0, NULL, &size);
    char *text = calloc(size + 1, 1);
    if (text && size)
        next.clGetDeviceInfo(device, name, size, text, NULL);
    return text;
}

bool device_has(cl_device_id device, const char *extension)
{
    char *extensions = device_text(device, CL_DEVICE_EXTENSIONS);
    bool has = extensions && strstr(extensions, extension);
    free(extensions);
    return has;
}

bool device_is_part_of(cl_device_id device, cl_device_id whole)
{
    while (device && device != whole)
        if (next.clGetDeviceInfo(device, CL_DEVICE_PARENT_DEVICE, sizeof(cl_device_id), &device,
                                 NULL))
            return false;
    return device;
}

cl_platform_id device_platform(cl_device_id device)
{
    cl_platform_id platform = NULL;
    next.clGetDeviceInfo(device, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &platform, NULL);
    return platform;
}

cl_int answer_text(const char *text, size_t size, void *value, size_t *size_ret)
{
    if (!text)
        return CL_OUT_OF_HOST_MEMORY;
    size_t needed = strlen(text) + 1;
    if (value && size < needed)
        return CL_INVALID_VALUE;
    if (value)
        memcpy(value, text, needed);
    if (size_ret)
        *size_ret = needed;
    return CL_SUCCESS;
}
