/* A job is one kernel with its queue, arguments and range. Any OpenCL error ends the process. */
#ifndef BENCH_JOB_H
#define BENCH_JOB_H

#include <CL/cl.h>
#include <stdbool.h>
#include <stdint.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define CHECK(call) check(call, #call)

typedef struct {
    cl_device_id id;
    cl_context context;
    bool is_cpu;
    const char *kernel_directory;
    const char *build_options;
} Device;

typedef struct {
    size_t size;
    enum { BUFFER, SCALAR, LOCAL } kind;
    union {
        cl_mem buffer;
        cl_uint integer;
        cl_float real;
    } value;
} Argument;

typedef struct {
    const Device *device;
    cl_command_queue queue;
    cl_program program;
    cl_kernel kernel;
    Argument arguments[8];
    cl_uint argument_count;
    cl_uint dimensions;
    size_t global[2], local[2];
    cl_mem output;
    bool accumulates; /* so its output must be cleared before each launch */
    bool is_gated;    /* job_time makes its launch behind a user event */
    size_t output_bytes, buffer_bytes;
} Job;

_Noreturn void die(const char *format, ...) __attribute__((format(printf, 1, 2)));
void check(cl_int status, const char *what);
void *allocate(size_t bytes);
double now(void);

/* Opens the device that CLASSERT_DEVICE names as "P:D" or "P", or else the first. */
void device_open(Device *device);

void job_open(Job *job, const Device *device, cl_command_queue_properties properties);
void job_close(Job *job);

/* Each appends one argument. Buffers hold 32-bit words. job_input frees its data; NULL is zeros. */
void job_input(Job *job, void *data, size_t words);
void job_output(Job *job, size_t words);
void job_counter(Job *job); /* one word to write, which is no part of the result */
void job_local(Job *job, size_t words);
void job_integer(Job *job, cl_uint value);
void job_real(Job *job, cl_float value);

void job_line(Job *job, size_t items, size_t group);
void job_square(Job *job, size_t side);

/* Builds the kernel `name` from `name`.cl and sets its arguments. */
void job_build(Job *job, const char *name);
void job_set_integer(Job *job, cl_uint index, cl_uint value);
void job_launch(Job *job, cl_event *event);

/* Launches, waits and returns the device's seconds. The queue must have profiling on. */
double job_time(Job *job);
uint64_t job_checksum(Job *job);

#endif
