/* Devices as "P:D": both numbers count from 0, in the loader's order, as in `clinfo --list`. */
#include "classert.h"

#include <stdbool.h>
#include <stdlib.h>

/* The caller frees the list. With no driver the loader gives an error, which is an empty list. */
static cl_platform_id *all_platforms(cl_uint *count)
{
    cl_platform_id *list = NULL;

    if (clGetPlatformIDs(0, NULL, count) != CL_SUCCESS || *count == 0 ||
        !(list = calloc(*count, sizeof(cl_platform_id))) ||
        clGetPlatformIDs(*count, list, NULL) != CL_SUCCESS)
        *count = 0;
    return list;
}

/* The caller frees the list. A driver whose hardware is absent has a platform with no devices. */
static cl_device_id *all_devices(cl_platform_id platform, cl_uint *count)
{
    cl_device_id *list = NULL;

    if (clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 0, NULL, count) != CL_SUCCESS || *count == 0 ||
        !(list = calloc(*count, sizeof(cl_device_id))) ||
        clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, *count, list, NULL) != CL_SUCCESS)
        *count = 0;
    return list;
}

static cl_device_id device_at(cl_platform_id platform, cl_uint index)
{
    cl_uint count;
    cl_device_id *devices = all_devices(platform, &count);
    cl_device_id device = index < count ? devices[index] : NULL;

    free(devices);
    return device;
}

/* Digits only: strtoul would also take signs and spaces. A huge number must not wrap to a device
 * that exists, so it saturates. */
static bool read_index(const char **text, cl_uint *index)
{
    const char *start = *text;

    for (*index = 0; **text >= '0' && **text <= '9'; ++*text)
        *index = *index >= CL_UINT_MAX / 10 ? CL_UINT_MAX : *index * 10 + (cl_uint)(**text - '0');
    return *text != start;
}

/* P or P:D */
static bool parse_choice(const char *text, cl_uint *platform, cl_uint *device)
{
    if (!read_index(&text, platform))
        return false;
    if (*text == ':') {
        text++;
        if (!read_index(&text, device))
            return false;
    }
    return *text == '\0';
}

static const char *choice_from_environment(void)
{
    const char *choice = getenv("CLASSERT_DEVICE");

    /* Scripts and Makefiles pass on an unset variable as an empty one. */
    return choice && *choice ? choice : NULL;
}

cl_int classert_choose_device(const char *choice, cl_device_id *device)
{
    cl_uint platform_index = 0, device_index = 0, count;

    if (!device)
        return CL_INVALID_VALUE;
    *device = NULL;
    if (!choice)
        choice = choice_from_environment();
    if (choice && !parse_choice(choice, &platform_index, &device_index))
        return CL_INVALID_VALUE;

    cl_platform_id *platforms = all_platforms(&count);
    for (cl_uint p = 0; p < count && !*device; p++)
        if (!choice || p == platform_index)
            *device = device_at(platforms[p], device_index);
    free(platforms);
    return *device ? CL_SUCCESS : CL_DEVICE_NOT_FOUND;
}

static void print_device(FILE *out, cl_uint p, cl_platform_id platform, cl_uint d,
                         cl_device_id device)
{
    /* A query that fails leaves these as they are, and the device can still be chosen. */
    char device_name[1024] = "unnamed", platform_name[1024] = "unnamed";

    clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof device_name - 1, device_name, NULL);
    clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof platform_name - 1, platform_name, NULL);
    fprintf(out, "%u:%u  %s (%s)\n", p, d, device_name, platform_name);
}

unsigned classert_list_devices(FILE *out)
{
    unsigned total = 0;
    cl_uint platform_count;
    cl_platform_id *platforms = all_platforms(&platform_count);

    for (cl_uint p = 0; p < platform_count; p++) {
        cl_uint count;
        cl_device_id *devices = all_devices(platforms[p], &count);
        for (cl_uint d = 0; d < count; d++)
            print_device(out, p, platforms[p], d, devices[d]);
        total += count;
        free(devices);
    }
    free(platforms);
    return total;
}
