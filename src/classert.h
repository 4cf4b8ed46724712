/* classert's C interface. A host needs none of it to be checked: linking the library is enough.
 *
 * Every function may be called from any thread. Strings that a function returns are static. */
#ifndef CLASSERT_H
#define CLASSERT_H

#include <CL/cl.h>
#include <stdint.h>
#include <stdio.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The library is built with hidden symbols; these are the ones that it exports. */
#pragma GCC visibility push(default)

/* The name of an error code, such as "CL_OUT_OF_RESOURCES", or "unknown". */
const char *classert_error_name(cl_int code);

/* One line on what an error code means, or "unknown". */
const char *classert_error_explanation(cl_int code);

/* Evaluates an OpenCL call, or a status variable, once and yields its status. A failure is printed
 * to standard error with the host's file and line, the call and the error's name. */
#define CLASSERT_CHECK(call) classert_check((call), #call, __FILE__, __LINE__)
cl_int classert_check(cl_int status, const char *call, const char *file, int line);

/* Finds device D of platform P from "P:D", or its first device from "P". NULL means the value of
 * CLASSERT_DEVICE, or else the first device of the first platform that has one. Returns
 * CL_INVALID_VALUE for malformed text and CL_DEVICE_NOT_FOUND for an absent device. */
cl_int classert_choose_device(const char *choice, cl_device_id *device);

/* Writes one line for each device, "P:D  device (platform)", and returns how many there are. */
unsigned classert_list_devices(FILE *out);

/* Like clCreateProgramWithSource, but reports and build logs name the file's path. The caller
 * releases the program. If the file cannot be read, returns NULL with CL_INVALID_VALUE in *status
 * (which may be NULL) and the cause in errno. */
cl_program classert_create_program_from_file(cl_context context, const char *path, cl_int *status);

/* What went wrong at one site since the host last synchronised. The library owns the struct and its
 * strings, which last until the handler returns. No string is NULL; one that does not apply is
 * empty. Later releases may add members at the end. */
struct classert_fault {
    const char *kind;      /* the name of the check, such as "assert" or "bounds" */
    const char *file;      /* "<program 3>" for a source whose file is not known */
    unsigned line;         /* 0 if the fault has no place in the source */
    const char *function;  /* the function that holds the site */
    const char *kernel;    /* the kernel that was launched */
    uint64_t launch;       /* the first launch that failed, counted from 1 in this process */
    uint64_t count;        /* how many work-items failed */
    uint64_t global_id[3]; /* one work-item that failed in that launch */
    const char *message;   /* the condition, or the access that failed */
    const char *text;      /* the whole report as it would be printed, values included */
    const char *host_file; /* the host's own line that made the launch or the call */
    unsigned host_line;
    const char *label; /* of the test that was running then */
};

enum classert_verdict {
    CLASSERT_REPORT,  /* report the fault as usual */
    CLASSERT_EXPECTED /* keep it out of the text, the JSON log and the exit status */
};

typedef enum classert_verdict (*classert_handler)(const struct classert_fault *fault, void *data);

/* Passes each fault that is not suppressed to `handler`; NULL removes it. The handler runs inside
 * the OpenCL call that found the fault, one fault at a time, and must make no OpenCL call. It
 * receives the kind "unchecked" for a kernel that ran with no checks, and with --strict for any
 * gap. */
void classert_set_handler(classert_handler handler, void *data);

/* How many faults this process has had so far: one for each site and host line, each time that
 * the host synchronised. Expected faults count, suppressed ones do not. */
uint64_t classert_fault_count(void);

/* Names the test that is running. Reports carry the label that was set when their launch was
 * enqueued. It is copied, and holds for the whole process. NULL goes back to CLASSERT_LABEL. */
void classert_set_label(const char *label);

/* Waits for the launches made so far, and reports their faults. It does not wait for one that is
 * behind an open user event, nor for longer than 30 seconds. */
void classert_wait(void);

/* A list that collects the faults of the launches and calls made from now on. Both functions call
 * classert_wait first, and return NULL for lack of memory.
 *
 * classert_expect takes those of this kind that have these words in their message; either may be
 * NULL for any. They are then CLASSERT_EXPECTED. Expectations nest: the latest that matches gets
 * the fault, and the handler gets what none of them takes. classert_watch gets a copy of each fault
 * that is reported, and holds up to 1000. */
struct classert_faults *classert_expect(const char *kind, const char *words);
struct classert_faults *classert_watch(void);

/* The oldest fault that has not been taken yet, or NULL. It lasts until the list is freed. */
const struct classert_fault *classert_take_fault(struct classert_faults *list);
void classert_free_faults(struct classert_faults *list);

/* For an allocator that hands out more than was asked for: kernels may touch only the first `bytes`
 * of this cl_mem or SVM allocation, until the next such call. Returns CL_INVALID_MEM_OBJECT for
 * memory that is not known, and CL_INVALID_VALUE if it is smaller than that. */
cl_int classert_set_bytes_in_use(const void *memory, size_t bytes);

/* These follow clSetKernelArg. The first lets the kernel touch only `bytes` through this argument,
 * until it is set again. The second names the type of its value or of its buffer's elements, from
 * "char" to "double", after "empty " for a buffer that has no data yet. If the parameter does not
 * fit that, it reports a fault of the kind api and returns CL_INVALID_ARG_VALUE. */
cl_int classert_limit_argument(cl_kernel kernel, cl_uint index, size_t bytes);
cl_int classert_check_argument_type(cl_kernel kernel, cl_uint index, const char *type);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#endif
