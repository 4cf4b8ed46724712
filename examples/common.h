/* The set-up that the C examples share. It is all in this header so that each of them builds with
 * one command. Everything here exits on failure, as a library never should. */
#ifndef EXAMPLES_COMMON_H
#define EXAMPLES_COMMON_H

/* OpenCL 1.2 is what every implementation has. */
#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 120
#endif

#include <classert.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The build defines this, so that the examples find their kernels from any directory. */
#ifndef SOURCE_DIR
#define SOURCE_DIR "."
#endif
#define KERNEL_DIR SOURCE_DIR "/kernel"

enum { EXIT_USAGE = 2 };

#define MUST(call) \
    (classert_check((call), #call, __FILE__, __LINE__) ? exit(EXIT_FAILURE) : (void)0)

static inline _Noreturn void exit_with_devices(void)
{
    fputs("devices:\n", stderr);
    if (classert_list_devices(stderr) == 0)
        fputs("none: is an OpenCL driver installed?\n", stderr);
    exit(EXIT_USAGE);
}

/* Prints which device `choice` names. NULL means CLASSERT_DEVICE, or else the first. */
static inline cl_device_id open_device(const char *choice)
{
    cl_device_id device;
    cl_int status = classert_choose_device(choice, &device);

    if (status != CL_SUCCESS) {
        const char *text = choice ? choice : getenv("CLASSERT_DEVICE");
        if (status == CL_INVALID_VALUE)
            fprintf(stderr, "malformed device '%s': expected P or P:D\n", text);
        else if (text && *text)
            fprintf(stderr, "there is no device '%s'\n", text);
        exit_with_devices();
    }

    char name[1024];
    MUST(clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof name, name, NULL));
    printf("device: %s\n", name);
    /* Reports go to standard error, and would overtake this line in a pipe. */
    fflush(stdout);
    return device;
}

static inline void *allocate(size_t count, size_t size)
{
    void *memory = calloc(count, size);

    if (!memory) {
        perror("calloc");
        exit(EXIT_FAILURE);
    }
    return memory;
}

static inline cl_program load_program(cl_context context, const char *path)
{
    cl_int status;
    cl_program program = classert_create_program_from_file(context, path, &status);

    if (status == CL_INVALID_VALUE) {
        perror(path);
        exit(EXIT_FAILURE);
    }
    MUST(status);
    return program;
}

static inline void must_have_built(cl_program program, cl_device_id device)
{
    cl_build_status status;
    size_t size;

    MUST(clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_STATUS, sizeof status, &status,
                               NULL));
    if (status == CL_BUILD_SUCCESS)
        return;
    MUST(clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, 0, NULL, &size));
    char *log = allocate(size + 1, 1);
    MUST(clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, size, log, NULL));
    fprintf(stderr, "the program did not build:\n%s\n", log);
    exit(EXIT_FAILURE);
}

/* No -I is needed for assert.cl: the library supplies it. */
static inline cl_program build_program(cl_context context, cl_device_id device, const char *path,
                                       const char *options)
{
    cl_program program = load_program(context, path);
    cl_int status = clBuildProgram(program, 1, &device, options, NULL, NULL);

    if (status == CL_BUILD_PROGRAM_FAILURE)
        must_have_built(program, device);
    MUST(status);
    return program;
}

struct options {
    const char *device;
    bool fault;
    size_t size;
};

/* A size is from 1 to 2^30, so that no example's arithmetic on it overflows. */
static inline bool parse_size(const char *text, size_t *size)
{
    *size = strtoul(text, NULL, 10);
    return text[strspn(text, "0123456789")] == '\0' && *size > 0 && *size <= 1 << 30;
}

static inline struct options parse_options(int argc, char **argv, size_t default_size)
{
    struct options options = {.size = default_size};

    for (int i = 1; i < argc; i++) {
        bool has_value = i + 1 < argc;
        if (strcmp(argv[i], "--fault") == 0) {
            options.fault = true;
        } else if (strcmp(argv[i], "--device") == 0 && has_value) {
            options.device = argv[++i];
        } else if (strcmp(argv[i], "--size") == 0 && has_value &&
                   parse_size(argv[i + 1], &options.size)) {
            i++;
        } else {
            fprintf(stderr, "usage: %s [--device P[:D]] [--size N] [--fault]\n", argv[0]);
            exit(EXIT_USAGE);
        }
    }
    return options;
}

/* The last line of an example, and its exit status. */
static inline int verdict(bool correct)
{
    puts(correct ? "the result is correct" : "the result is WRONG");
    return correct ? EXIT_SUCCESS : EXIT_FAILURE;
}

#endif
