#include "base/text.h"
#include "classert.h"
#include "cli/commands.h"
#include "cli/loader.h"
#include "cli/refuse.h"
#include "runtime/driver.h"

#include <stdlib.h>
#include <string.h>

static void put_fact(const char *before, cl_device_id device, cl_device_info name)
{
    char *text = device_text(device, name);
    fputs(before, stdout);
    text_put(stdout, text ? text : "");
    free(text);
}

static bool has(cl_device_id device, cl_device_info name)
{
    cl_bool flag = CL_FALSE;
    clGetDeviceInfo(device, name, sizeof flag, &flag, NULL);
    return flag;
}

static void describe(const char *choice, cl_device_id device)
{
    char platform_name[256] = "";
    clGetPlatformInfo(device_platform(device), CL_PLATFORM_NAME, sizeof platform_name - 1,
                      platform_name, NULL);
    fputs(choice, stdout);
    put_fact("  ", device, CL_DEVICE_NAME);
    printf(" (%s)\n", platform_name);
    put_fact("     ", device, CL_DEVICE_OPENCL_C_VERSION);
    put_fact(", driver ", device, CL_DRIVER_VERSION);
    char *version = device_text(device, CL_DEVICE_OPENCL_C_VERSION);
    if (!has(device, CL_DEVICE_COMPILER_AVAILABLE))
        puts("\n     nothing can be checked: the device has no compiler");
    else
        printf("\n     assertions, PRINT and every check%s; the header alone reports through %s\n",
               has(device, CL_DEVICE_IMAGE_SUPPORT) ? ", images included" : " (it has no images)",
               version && strstr(version, " 1.1") ? "two buffers" : "printf or two buffers");
    free(version);
}

int command_devices(char **words)
{
    if (*words)
        refuse(EXIT_USAGE, "devices takes no arguments, and got \"%s\"", *words);
    cl_uint platforms = 0, found = 0;
    driver_loader(NULL);
    clGetPlatformIDs(0, NULL, &platforms);
    for (cl_uint platform = 0; platform < platforms; platform++)
        for (cl_uint index = 0;; index++, found++) {
            char choice[32];
            cl_device_id device;
            snprintf(choice, sizeof choice, "%u:%u", platform, index);
            if (classert_choose_device(choice, &device))
                break;
            describe(choice, device);
        }
    if (!found)
        refuse(EXIT_FAILURE, "found no OpenCL device; install a driver, such as pocl-opencl-icd");
    const char *loader = loader_without_layers();
    if (loader)
        printf("%s has no layers, so hosts that dlopen it are reached through dlsym\n", loader);
    return 0;
}
