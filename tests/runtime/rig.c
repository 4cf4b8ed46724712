#include "rig.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char mark_source[] = "#line 1 \"mark.cl\"\n"
                           "#include \"assert.cl\"\n"
                           "kernel void mark(global int *out, int value) {\n"
                           "    assert(value >= 0);\n"
                           "    *out = value + BIAS;\n"
                           "}\n";

struct rig rig_open(struct host host)
{
    struct rig rig = {.host = host, .out = new_out(host.context)};
    rig.program = host_build(&host, mark_source, "-DBIAS=0");
    rig.kernel = MAKE(clCreateKernel, rig.program, "mark");
    return rig;
}

void rig_close(struct rig *rig)
{
    CHECK(clReleaseKernel(rig->kernel));
    CHECK(clReleaseProgram(rig->program));
    CHECK(clReleaseMemObject(rig->out));
    host_close(&rig->host);
}

cl_program program_of(cl_context context, const char *source)
{
    return MAKE(clCreateProgramWithSource, context, 1, &source, NULL);
}

cl_mem new_out(cl_context context)
{
    return MAKE(clCreateBuffer, context, CL_MEM_COPY_HOST_PTR, sizeof(int), &(int){0});
}

cl_command_queue new_queue(const struct host *host, cl_command_queue_properties properties)
{
    return MAKE(clCreateCommandQueue, host->context, host->device, properties);
}

void set_arguments(cl_kernel kernel, cl_mem out, int value)
{
    CHECK(clSetKernelArg(kernel, 0, sizeof(cl_mem), &out));
    CHECK(clSetKernelArg(kernel, 1, sizeof value, &value));
}

void enqueue(cl_command_queue queue, cl_kernel kernel, cl_event after, cl_event *event)
{
    const size_t one = 1;
    CHECK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &one, &one, after != NULL,
                                 after ? &after : NULL, event));
}

void launch(const struct rig *rig, cl_command_queue queue, int value, cl_event after,
            cl_event *event)
{
    set_arguments(rig->kernel, rig->out, value);
    enqueue(queue, rig->kernel, after, event);
}

int read_out(cl_command_queue queue, cl_mem out)
{
    int value;
    CHECK(clEnqueueReadBuffer(queue, out, CL_TRUE, 0, sizeof value, &value, 0, NULL, NULL));
    return value;
}

int run_program(const struct rig *rig, cl_program program, const char *name, int value)
{
    cl_kernel kernel = MAKE(clCreateKernel, program, name);
    set_arguments(kernel, rig->out, value);
    enqueue(rig->host.queue, kernel, NULL, NULL);
    int stored = read_out(rig->host.queue, rig->out);
    /* A driver may hold the kernel until then, and refuse to rebuild its program. */
    CHECK(clFinish(rig->host.queue));
    CHECK(clReleaseKernel(kernel));
    return stored;
}

void wait_and_release(cl_event event)
{
    CHECK(clWaitForEvents(1, &event));
    CHECK(clReleaseEvent(event));
}

/* The total that news() last found for this kind. */
static long *seen_of(const char *kind)
{
    static struct {
        char kind[32];
        long total;
    } seen[32];
    for (size_t i = 0; i < sizeof seen / sizeof *seen; i++) {
        if (!*seen[i].kind)
            snprintf(seen[i].kind, sizeof seen[i].kind, "%s", kind);
        if (strcmp(seen[i].kind, kind) == 0)
            return &seen[i].total;
    }
    host_die("no room to count the kind \"%s\"", kind);
}

long news(const char *kind)
{
    char start[64], *text = host_read_file("records.json"), *rest = text;
    snprintf(start, sizeof start, "\"kind\":\"%s\"", kind);
    long total = 0, *seen = seen_of(kind), before = *seen;
    for (const char *line, *count; (line = strsep(&rest, "\n"));)
        if (strstr(line, start) && (count = strstr(line, "\"count\":")))
            total += strtol(strchr(count, ':') + 1, NULL, 10);
    free(text);
    *seen = total;
    return total - before;
}

void expect(const char *description, long actual, long expected)
{
    printf("\nis|%s|%ld|%ld\n", description, actual, expected);
    fflush(stdout);
}

void skip(const char *description, const char *reason)
{
    printf("\nskip|%s|%s\n", description, reason);
    fflush(stdout);
}

bool needs_version(const struct host *host, const char *version, const char *description)
{
    char has[256], reason[64];
    CHECK(clGetDeviceInfo(host->device, CL_DEVICE_VERSION, sizeof has, has, NULL));
    if (strncmp(has + strlen("OpenCL "), version, strlen(version)) >= 0)
        return true;
    snprintf(reason, sizeof reason, "the device lacks OpenCL %s", version);
    skip(description, reason);
    return false;
}

bool needs_out_of_order(const struct host *host, const char *description)
{
    cl_command_queue_properties has;
    CHECK(clGetDeviceInfo(host->device, CL_DEVICE_QUEUE_PROPERTIES, sizeof has, &has, NULL));
    if (has & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)
        return true;
    skip(description, "the device lacks out-of-order queues");
    return false;
}

static bool needs_other_platform(const struct host *host, const char *platform,
                                 const char *description, const char *reason)
{
    char name[256];
    CHECK(clGetPlatformInfo(host->platform, CL_PLATFORM_NAME, sizeof name, name, NULL));
    if (strcmp(name, platform) != 0)
        return true;
    skip(description, reason);
    return false;
}

bool needs_threads(const struct host *host, const char *description)
{
    return needs_other_platform(host, "Oclgrind", description,
                                "Oclgrind's driver lacks thread safety");
}

/* Without classert too, a few such runs in a hundred hang or crash there. */
bool needs_threads_out_of_order(const struct host *host, const char *description)
{
    return needs_out_of_order(host, description) &&
           needs_other_platform(host, "Intel(R) OpenCL", description,
                                "Intel's CPU runtime lacks thread safety on an out-of-order queue");
}
