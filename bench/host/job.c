#include "job.h"

#include "../common.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

void die(const char *format, ...)
{
    va_list values;
    va_start(values, format);
    vfprintf(stderr, format, values);
    va_end(values);
    fputc('\n', stderr);
    exit(2);
}

void check(cl_int status, const char *what)
{
    if (status != CL_SUCCESS)
        die("error %d from %s", status, what);
}

void *allocate(size_t bytes)
{
    void *memory = calloc(bytes, 1);
    if (!memory)
        die("no memory for %zu bytes", bytes);
    return memory;
}

double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

void device_open(Device *device)
{
    const char *choice = getenv("CLASSERT_DEVICE");
    unsigned p = 0, d = 0;
    if (choice && *choice) {
        int end = 0;
        sscanf(choice, "%u%n:%u%n", &p, &end, &d, &end);
        if (choice[end])
            die("CLASSERT_DEVICE must be P or P:D, not %s", choice);
    }

    cl_platform_id platforms[16];
    cl_device_id devices[64];
    cl_uint count;
    CHECK(clGetPlatformIDs(COUNT(platforms), platforms, &count));
    if (p >= count || p >= COUNT(platforms))
        die("there is no platform %u", p);
    CHECK(clGetDeviceIDs(platforms[p], CL_DEVICE_TYPE_ALL, COUNT(devices), devices, &count));
    if (d >= count || d >= COUNT(devices))
        die("there is no device %u:%u", p, d);
    device->id = devices[d];

    cl_device_type type;
    CHECK(clGetDeviceInfo(device->id, CL_DEVICE_TYPE, sizeof type, &type, NULL));
    device->is_cpu = type & CL_DEVICE_TYPE_CPU;
    cl_int status;
    device->context = clCreateContext(NULL, 1, &device->id, NULL, NULL, &status);
    check(status, "clCreateContext");
}

void job_open(Job *job, const Device *device, cl_command_queue_properties properties)
{
    cl_int status;
    *job = (Job){.device = device};
    job->queue = clCreateCommandQueue(device->context, device->id, properties, &status);
    check(status, "clCreateCommandQueue");
}

void job_close(Job *job)
{
    for (cl_uint i = 0; i < job->argument_count; i++)
        if (job->arguments[i].kind == BUFFER)
            CHECK(clReleaseMemObject(job->arguments[i].value.buffer));
    if (job->kernel)
        CHECK(clReleaseKernel(job->kernel));
    if (job->program)
        CHECK(clReleaseProgram(job->program));
    if (job->queue)
        CHECK(clReleaseCommandQueue(job->queue));
    *job = (Job){0};
}

static void append(Job *job, Argument argument)
{
    if (job->argument_count == COUNT(job->arguments))
        die("too many arguments");
    job->arguments[job->argument_count++] = argument;
}

static void clear(Job *job, cl_mem buffer, size_t bytes)
{
    const cl_uint zero = 0;
    CHECK(clEnqueueFillBuffer(job->queue, buffer, &zero, sizeof zero, 0, bytes, 0, NULL, NULL));
    CHECK(clFinish(job->queue));
}

static cl_mem append_buffer(Job *job, cl_mem_flags flags, void *data, size_t bytes)
{
    cl_int status;
    if (data)
        flags |= CL_MEM_COPY_HOST_PTR;
    cl_mem buffer = clCreateBuffer(job->device->context, flags, bytes, data, &status);
    check(status, "clCreateBuffer");
    if (!data)
        clear(job, buffer, bytes);
    append(job, (Argument){sizeof buffer, BUFFER, {.buffer = buffer}});
    job->buffer_bytes += bytes;
    return buffer;
}

void job_input(Job *job, void *data, size_t words)
{
    append_buffer(job, CL_MEM_READ_ONLY, data, words * sizeof(cl_uint));
    free(data);
}

void job_output(Job *job, size_t words)
{
    job->output_bytes = words * sizeof(cl_uint);
    job->output = append_buffer(job, CL_MEM_READ_WRITE, NULL, job->output_bytes);
}

void job_counter(Job *job)
{
    append_buffer(job, CL_MEM_READ_WRITE, NULL, sizeof(cl_uint));
}

void job_local(Job *job, size_t words)
{
    append(job, (Argument){words * sizeof(cl_uint), LOCAL, {0}});
}

void job_integer(Job *job, cl_uint value)
{
    append(job, (Argument){sizeof value, SCALAR, {.integer = value}});
}

void job_real(Job *job, cl_float value)
{
    append(job, (Argument){sizeof value, SCALAR, {.real = value}});
}

void job_line(Job *job, size_t items, size_t group)
{
    job->dimensions = 1;
    job->global[0] = items;
    job->local[0] = group;
}

void job_square(Job *job, size_t side)
{
    job->dimensions = 2;
    job->global[0] = job->global[1] = side;
    job->local[0] = job->local[1] = 16;
}

/* The line directive lets the driver script tell from a record which kernel it is about. */
static void read_source(const char *directory, const char *name, char *text, size_t room)
{
    char path[4096];
    snprintf(path, sizeof path, "%s/%s.cl", directory, name);
    FILE *file = fopen(path, "r");
    if (!file)
        die("cannot open %s", path);
    size_t length = snprintf(text, room, "#line 1 \"%s.cl\"\n", name);
    length += fread(text + length, 1, room - length - 1, file);
    if (!feof(file))
        die("cannot read all of %s", path);
    text[length] = '\0';
    fclose(file);
}

static cl_program build_program(const Device *device, const char *name)
{
    static char text[1 << 20];
    read_source(device->kernel_directory, name, text, sizeof text);

    cl_int status;
    const char *source = text;
    cl_program program = clCreateProgramWithSource(device->context, 1, &source, NULL, &status);
    check(status, "clCreateProgramWithSource");
    if (clBuildProgram(program, 1, &device->id, device->build_options, NULL, NULL)) {
        CHECK(clGetProgramBuildInfo(program, device->id, CL_PROGRAM_BUILD_LOG, sizeof text, text,
                                    NULL));
        die("%s\n%s.cl does not build", text, name);
    }
    return program;
}

void job_build(Job *job, const char *name)
{
    cl_int status;
    job->program = build_program(job->device, name);
    job->kernel = clCreateKernel(job->program, name, &status);
    check(status, "clCreateKernel");

    for (cl_uint i = 0; i < job->argument_count; i++) {
        const Argument *argument = &job->arguments[i];
        const void *value = argument->kind == LOCAL ? NULL : &argument->value;
        CHECK(clSetKernelArg(job->kernel, i, argument->size, value));
    }
}

void job_set_integer(Job *job, cl_uint index, cl_uint value)
{
    CHECK(clSetKernelArg(job->kernel, index, sizeof value, &value));
}

void job_launch(Job *job, cl_event *event)
{
    CHECK(clEnqueueNDRangeKernel(job->queue, job->kernel, job->dimensions, NULL, job->global,
                                 job->local, 0, NULL, event));
}

double job_time(Job *job)
{
    cl_event event, gate = NULL;
    cl_ulong start, end;
    if (job->accumulates)
        clear(job, job->output, job->output_bytes);
    if (job->is_gated) {
        cl_int status;
        gate = clCreateUserEvent(job->device->context, &status);
        check(status, "clCreateUserEvent");
        CHECK(clEnqueueMarkerWithWaitList(job->queue, 1, &gate, NULL));
    }
    job_launch(job, &event);
    if (gate) {
        CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
        CHECK(clReleaseEvent(gate));
    }
    CHECK(clFinish(job->queue));
    CHECK(clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_START, sizeof start, &start, NULL));
    CHECK(clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL));
    CHECK(clReleaseEvent(event));
    return (double)(end - start) * 1e-9;
}

uint64_t job_checksum(Job *job)
{
    cl_int status;
    void *words = clEnqueueMapBuffer(job->queue, job->output, CL_TRUE, CL_MAP_READ, 0,
                                     job->output_bytes, 0, NULL, NULL, &status);
    check(status, "clEnqueueMapBuffer");
    uint64_t sum = checksum(words, job->output_bytes / sizeof(cl_uint));
    CHECK(clEnqueueUnmapMemObject(job->queue, job->output, words, 0, NULL, NULL));
    CHECK(clFinish(job->queue));
    return sum;
}
