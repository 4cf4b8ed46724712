#include "host.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_PLATFORMS = 32, MAX_DEVICES = 64 };

void host_die(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
    exit(HOST_FAILURE);
}

void host_check(cl_int error, const char *what)
{
    if (error != CL_SUCCESS)
        host_die("%s: error %d", what, error);
}

void *host_allocate(size_t count, size_t size)
{
    void *memory = calloc(count ? count : 1, size ? size : 1);
    if (!memory)
        host_die("out of memory");
    return memory;
}

/* NULL if the platform has no such device. */
static cl_device_id device_at(cl_platform_id platform, unsigned index)
{
    cl_device_id devices[MAX_DEVICES];
    cl_uint count = 0;
    if (clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, MAX_DEVICES, devices, &count) != CL_SUCCESS)
        return NULL;
    return index < count && index < MAX_DEVICES ? devices[index] : NULL;
}

static void choose_device(struct host *host)
{
    cl_platform_id platforms[MAX_PLATFORMS];
    cl_uint count = 0;
    host_check(clGetPlatformIDs(MAX_PLATFORMS, platforms, &count), "clGetPlatformIDs");

    const char *choice = getenv("CLASSERT_DEVICE");
    int chosen = choice && *choice;
    unsigned platform = 0, device = 0;
    if (chosen && sscanf(choice, "%u:%u", &platform, &device) < 1)
        host_die("CLASSERT_DEVICE is \"%s\", not P:D or P", choice);

    for (unsigned i = 0; i < count && i < MAX_PLATFORMS && !host->device; i++) {
        if (chosen && i != platform)
            continue;
        host->platform = platforms[i];
        host->device = device_at(platforms[i], device);
    }
    if (!host->device)
        host_die("no OpenCL device%s%s", chosen ? " " : "", chosen ? choice : "");
}

struct host host_open(void)
{
    struct host host = {0};
    cl_int error;
    choose_device(&host);
    host.context = clCreateContext(NULL, 1, &host.device, NULL, NULL, &error);
    host_check(error, "clCreateContext");
    host.queue = clCreateCommandQueue(host.context, host.device, 0, &error);
    host_check(error, "clCreateCommandQueue");
    return host;
}

void host_close(struct host *host)
{
    CHECK(clReleaseCommandQueue(host->queue));
    CHECK(clReleaseContext(host->context));
    *host = (struct host){0};
}

char *host_read_file(const char *path)
{
    FILE *file = fopen(path, "rb");
    if (!file)
        host_die("%s: %s", path, strerror(errno));

    /* The file may be a pipe, so its size cannot be asked for. */
    char *text = NULL;
    size_t length = 0;
    for (size_t room = 4096; !text || !feof(file); room *= 2) {
        text = realloc(text, room + 1);
        if (!text)
            host_die("out of memory");
        length += fread(text + length, 1, room - length, file);
        if (ferror(file))
            host_die("%s: %s", path, strerror(errno));
    }
    text[length] = '\0';
    fclose(file);
    return text;
}

static void print_build_log(cl_program program, cl_device_id device)
{
    size_t size = 0;
    if (clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, 0, NULL, &size) != CL_SUCCESS)
        return;
    char *log = host_allocate(size + 1, 1);
    if (clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, size, log, NULL) == CL_SUCCESS)
        fprintf(stderr, "%s\n", log);
    free(log);
}

cl_program host_build(const struct host *host, const char *source, const char *options)
{
    cl_int error;
    cl_program program = clCreateProgramWithSource(host->context, 1, &source, NULL, &error);
    host_check(error, "clCreateProgramWithSource");
    error = clBuildProgram(program, 1, &host->device, options, NULL, NULL);
    if (error != CL_SUCCESS)
        print_build_log(program, host->device);
    host_check(error, "build");
    return program;
}
