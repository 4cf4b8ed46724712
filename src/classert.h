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
    const char *file;      /* as the kernel's #line or #include names it, or "<program 3>" */
    unsigned line;         /* 0 if the fault has no place in the source */
    const char *function;  /* the function that holds the site */
    const char *kernel;    /* the kernel that was launched */
    uint64_t launch;       /* the first launch that failed, counted from 1 in this process */
    uint64_t count;        /* how many work-items failed */
    uint64_t global_id[3]; /* one work-item that failed in that launch */
    const char *message;   /* the condition, or the access that failed */
    const char *text;      /* the whole report as it would be printed, values included */
};

enum classert_verdict {
    CLASSERT_REPORT,  /* report the fault as usual */
    CLASSERT_EXPECTED /* keep it out of the text, the JSON log and the exit status */
};

typedef enum classert_verdict (*classert_handler)(const struct classert_fault *fault, void *data);

/* Passes each fault that is not suppressed to `handler`; NULL removes it. The handler runs inside
 * the OpenCL call that found the fault, one fault at a time, and must make no OpenCL call. With
 * --strict it also receives the kind "unchecked". */
void classert_set_handler(classert_handler handler, void *data);

/* How many faults this process has had so far: one for each site each time that the host
 * synchronised. Expected faults count, suppressed ones do not. */
uint64_t classert_fault_count(void);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#endif
