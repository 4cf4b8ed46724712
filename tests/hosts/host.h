/* What every test host needs. These are plain OpenCL programs that know nothing of classert, so
 * that the tests see what a user's program would. Any failure ends the process with status 2. */
#ifndef TESTS_HOST_H
#define TESTS_HOST_H

#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 300
#endif
/* clCreateCommandQueue is the only way to make a queue that OpenCL 1.2 drivers have. */
#ifndef CL_USE_DEPRECATED_OPENCL_1_2_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#endif
#include <CL/cl.h>

enum { HOST_FAILURE = 2 };

struct host {
    cl_platform_id platform;
    cl_device_id device;
    cl_context context;
    cl_command_queue queue; /* in order */
};

/* Opens the device that CLASSERT_DEVICE names as "P:D" or "P", or else the first that there is. */
struct host host_open(void);
void host_close(struct host *host);

_Noreturn void host_die(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Unless error is CL_SUCCESS, dies with "WHAT: error N". */
void host_check(cl_int error, const char *what);
#define CHECK(call) host_check((call), #call)

/* Zeroed memory, never NULL. */
void *host_allocate(size_t count, size_t size);

/* The file's text, which the caller frees. */
char *host_read_file(const char *path);

/* Builds for the host's device, or dies with the log and "build: error N". options may be NULL. */
cl_program host_build(const struct host *host, const char *source, const char *options);

#endif
