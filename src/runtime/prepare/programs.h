/* The host's programs, and the twins that stand beside them. */
#ifndef CLASSERT_RUNTIME_PREPARE_PROGRAMS_H
#define CLASSERT_RUNTIME_PREPARE_PROGRAMS_H

#include "runtime/objects/registry.h"
#include "runtime/prepare/twin.h"

#include <stdatomic.h>

struct program {
    struct object object;
    cl_program handle;
    cl_context context;
    bool holds_context;
    atomic_bool holds_handle; /* we have a reference to the driver's program */
    atomic_uint kernels;
    char name[32];             /* for source that has no #line */
    char *title;               /* the file that the source's first #line names, or NULL */
    char *source;              /* NULL if the program was not made from source */
    char *options;             /* the host's, where the driver got others */
    const char *why_unchecked; /* why a kernel with no twin is not checked */
    struct twin *twins;        /* one for each unit and device; fixed while there are kernels */
    atomic_bool counted;       /* in the tally, as a checked program */
    atomic_bool outdated; /* the twins are those of an earlier build, which kernels still use */
};

/* Returns NULL for a NULL handle. The host's reference keeps the result alive. */
struct program *program_add(cl_program handle, cl_context context, const char *why_unchecked);
struct program *program_find(cl_program handle);
void program_release(cl_program handle);

/* For reports on a program that was made from a binary, whose source is in our cache. */
void program_keep_source(const struct program *program, const struct recipe *recipe);

/* Takes over `instrumented`, and names it after the program. */
void program_add_twin(struct program *program, cl_device_id device,
                      struct instrumented *instrumented, const char *link_options);

/* Says that a site will not work. `name` stands for source that has no #line. */
void program_report_problem(const char *name, const struct problem_entry *problem);

/* For one device, or for all if that is NULL. */
void program_drop_twins(struct program *program, cl_device_id device);

/* All of a program's devices, to free. */
cl_device_id *program_devices(cl_program handle, cl_uint *count);

cl_program hook_create_program_with_source(cl_context context, cl_uint count, const char **strings,
                                           const size_t *lengths, cl_int *status);
cl_program hook_create_program_with_il(cl_context context, const void *code, size_t size,
                                       cl_int *status);
cl_int hook_retain_program(cl_program handle);
cl_int hook_release_program(cl_program handle);

#endif
