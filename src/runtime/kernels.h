/* The host's kernels. The driver's own gets every argument; we keep a copy for the twin's. */
#ifndef CLASSERT_RUNTIME_KERNELS_H
#define CLASSERT_RUNTIME_KERNELS_H

#include "report/record.h"
#include "runtime/memory.h"
#include "runtime/programs.h"

typedef cl_int pointer_setter(cl_kernel kernel, cl_uint index, const void *pointer);

struct argument {
    enum {
        ARGUMENT_UNSET,
        ARGUMENT_REFUSED, /* still unset, and the user has been told why */
        ARGUMENT_VALUE,
        ARGUMENT_FOREIGN, /* the twin cannot be given it */
    } state;
    pointer_setter *setter; /* NULL for clSetKernelArg */
    bool unbounded;         /* a pointer into no object that we know of */
    bool has_bytes;
    size_t size;
    void *bytes;
    struct extent extent;
    uint64_t version; /* the kernel's, when this was last set */
};

/* One call of clSetKernelExecInfo. */
struct setting {
    cl_kernel_exec_info name;
    size_t size;
    uint64_t version;
    struct setting *next;
    char bytes[];
};

/* A variant's kernel object, and the version of the arguments that it has. */
struct instance {
    const struct variant *variant;
    cl_kernel handle;
    uint64_t version;
    uint64_t log; /* the serial of the log that it has, UINT64_MAX for none, or 0 at first */
    struct instance *next;
};

struct geometry_of_launch {
    size_t offset[3], global[3], local[3]; /* a local size that the driver picks is 0 */
};

/* How the kernel runs on one device, and what was decided for its last launch there. */
struct binding {
    cl_device_id device;
    struct twin *twin;
    struct plan *plan;
    const char *obstacle; /* NULL if it can be checked */
    bool whole_program;   /* the obstacle is not this kernel's alone */

    struct geometry_of_launch geometry;
    uint64_t proved_version; /* 0 before any proof */
    struct verdict verdict;
    const struct variant *settled;
    struct binding *next;
    uint32_t proofs[];
};

struct kernel {
    cl_kernel handle;
    unsigned references;
    struct program *program; /* NULL if it was made behind our back */
    const struct plan *plan; /* on any device, for its parameters; or NULL */
    char *name;
    bool selected;

    pthread_mutex_t lock;   /* setting the hidden arguments and enqueueing is one step */
    uint64_t version;       /* counts every setting */
    uint64_t facts_version; /* counts those that a proof could notice */
    struct argument *arguments;
    cl_uint argument_count;
    struct setting *settings;
    struct instance *instances;
    struct binding *bindings;
    UT_hash_handle hh;
};

/* The host's reference keeps the result alive. */
struct kernel *kernel_find(cl_kernel handle);

/* These need the kernel's lock, and return NULL on failure. */
struct binding *kernel_binding(struct kernel *kernel, cl_device_id device);
struct instance *kernel_instance(struct kernel *kernel, const struct variant *variant,
                                 cl_int *status);

/* A record whose place is the kernel's name in its source. */
json_t *kernel_record(const struct kernel *kernel, enum kind kind);

cl_kernel hook_create_kernel(cl_program program, const char *name, cl_int *status);
cl_int hook_create_kernels_in_program(cl_program program, cl_uint room, cl_kernel *made,
                                      cl_uint *count);
cl_kernel hook_clone_kernel(cl_kernel handle, cl_int *status);
cl_int hook_retain_kernel(cl_kernel handle);
cl_int hook_release_kernel(cl_kernel handle);
cl_int hook_get_kernel_work_group_info(cl_kernel handle, cl_device_id device,
                                       cl_kernel_work_group_info name, size_t size, void *value,
                                       size_t *size_ret);

#endif
