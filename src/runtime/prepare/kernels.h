/* The host's kernels. The driver's own gets every argument; we keep a copy for the twin's. */
#ifndef CLASSERT_RUNTIME_PREPARE_KERNELS_H
#define CLASSERT_RUNTIME_PREPARE_KERNELS_H

#include "report/fault.h"
#include "runtime/command.h"
#include "runtime/objects/memory.h"
#include "runtime/prepare/footprints.h"
#include "runtime/prepare/launch_inputs.h"
#include "runtime/prepare/programs.h"
#include "runtime/prepare/variant.h"

typedef cl_int pointer_setter(cl_kernel kernel, cl_uint index, const void *pointer);

struct argument {
    enum {
        ARGUMENT_UNSET,
        ARGUMENT_REFUSED, /* still unset, and the user has been told why */
        ARGUMENT_VALUE,
        ARGUMENT_FOREIGN, /* the twin cannot be given the value */
    } state;
    pointer_setter *setter; /* NULL for clSetKernelArg */
    bool unbounded;         /* a pointer into no object that we know of */
    bool has_bytes;
    size_t size;
    void *bytes;
    const void *handle; /* the argument's value, if that could be a cl_mem or an SVM pointer */
    struct extent extent;
    struct life *life;       /* the held life of the argument's object, or NULL */
    struct storage *storage; /* of the argument's object, as of `storage_endings` */
    uint64_t storage_endings;
    /* The host's own memory that the kernel may reach through the argument. */
    struct span host_bytes;
    const char *lasting_name; /* the parameter's name, once a report may need one */
    const void *memory;       /* the cl_mem or the SVM pointer, or NULL */
    const struct stack *made; /* where the host got `memory` */
    uint64_t limit;           /* on the extent's size, from classert_limit_argument */
    uint64_t version;         /* the kernel's version when the argument last changed */
    uint64_t set_at_endings;  /* storage_endings at that time */
};

/* One call of clSetKernelExecInfo. */
struct exec_info {
    cl_kernel_exec_info name;
    size_t size;
    uint64_t version;
    struct exec_info *next;
    char bytes[];
};

/* A variant's kernel object, and the version of the arguments that it has. */
struct instance {
    const struct variant *variant;
    cl_kernel handle;
    uint64_t version;
    uint64_t log;   /* the serial of the log that is set; UINT64_MAX for NULL, and 0 if unset */
    uint64_t shape; /* of the launch that `words` describes; see struct binding */
    struct instance *next;
    size_t word_count;
    cl_ulong words[]; /* the launch argument */
};

/* What runs launches of one shape. launch/choice.h says how it is chosen. */
struct choice {
    uint8_t settings[KIND_COUNT];  /* the settings that the checks would like */
    uint8_t untried[KIND_COUNT];   /* and those that they liked before the trial */
    unsigned registers;            /* a limit that the launch has turned out to need, or 0 */
    const struct variant *variant; /* NULL until one is chosen */
    cl_int failure;                /* the error with which the variant cannot be launched, or 0 */

    /* In nanoseconds: what a launch loses in that variant, or 0 if it is to stay; and the loss at
     * which the choice is made again. */
    uint64_t launch_price, build_price;
};

/* How the kernel runs on one device, and what was decided for its last launch there. */
struct binding {
    cl_device_id device;
    struct twin *twin;
    struct plan *plan;
    const char *why_unchecked; /* NULL if the kernel can be checked */
    struct device_facts facts; /* all zero if there is no twin */
    bool needs_log;            /* quirks.h: NULL BUFFER */

    struct launch_range range;
    uint64_t proved_version; /* the kernel's facts_version, or 0 before any proof */
    bool all_proved;
    struct shape_trial trial;
    unsigned verdicts;             /* of the kernel's shapes, when `trial` was looked up */
    bool is_on_trial;              /* the launch that is being enqueued */
    struct footprints *footprints; /* NULL if there is no plan */
    struct choice choice;
    struct {
        cl_ulong used,
            given; /* the driver's last answer, and the local arguments' bytes at that time */
    } local_memory;

    /* Launches have the same shape if they differ only in values that no proof reads. Each new
     * shape in the process gets a new number, so what follows from one is worked out only once. */
    uint64_t shape, objects_version;

    struct binding *others; /* for the twins with other checks that have been needed */
    struct binding *next;
    uint32_t proofs[];
};

struct kernel {
    struct object object; /* the parent is the program */
    cl_kernel handle;
    struct program *program; /* NULL if we did not see the program being made */
    const struct plan *plan; /* a plan on any device, for the kernel's parameters; or NULL */
    char *name;
    const char *lasting_name; /* `name`, for reports that outlive the kernel */
    bool selected;            /* by --kernel and --skip-kernel */

    pthread_mutex_t lock;     /* setting the hidden arguments and enqueueing is one step */
    uint64_t version;         /* counts the calls that set an argument or exec info */
    uint64_t facts_version;   /* counts the changes that a proof could notice */
    uint64_t objects_version; /* counts the changes that may have named another object */
    uint64_t in_use_changes;  /* how many in_use_refresh has seen */
    struct argument *arguments;
    cl_uint argument_count;
    cl_uint valued_count, unbounded_count; /* how many have ARGUMENT_VALUE, and are `unbounded` */
    struct exec_info *exec_infos;
    struct instance *instances;
    struct binding *bindings;

    /* These spare most launches a look at each argument, and are read without the lock. */
    atomic_bool may_write_host;   /* some argument has had `host_bytes`, or there is exec info */
    atomic_bool has_told_formats; /* the wrong formats of the kernel have been reported */
    _Atomic uint64_t lives_looked_at; /* lives_ended_arguments, when no argument's life was over */
};

/* What the site table says of a parameter, or NULL. */
static inline const struct parameter_entry *kernel_parameter(const struct kernel *kernel,
                                                             cl_uint index)
{
    return kernel->plan && index < kernel->argument_count
               ? &kernel->plan->entry->parameters.at[index]
               : NULL;
}

/* The host's reference keeps the result alive. */
struct kernel *kernel_find(cl_kernel handle);

/* These need the kernel's lock, and return NULL on failure. */
struct binding *kernel_binding(struct kernel *kernel, cl_device_id device);
struct binding *kernel_with_checks(const struct kernel *kernel, struct binding *binding,
                                   unsigned checks);
struct instance *kernel_instance(struct kernel *kernel, const struct variant *variant,
                                 cl_int *status);

/* How much local memory the original takes with today's arguments. It needs the kernel's lock, and
 * a plan. */
cl_ulong kernel_local_memory(const struct kernel *kernel, struct binding *binding);

/* Whether that is sure to be more than the device has. A variable counts only if the driver counts
 * it, since its compiler may have dropped it. */
bool kernel_overfills_local_memory(const struct kernel *kernel, struct binding *binding);

/* A fault whose place is the kernel's name in its source. */
struct fault kernel_fault(const struct kernel *kernel, enum kind kind);

cl_kernel hook_create_kernel(cl_program program, const char *name, cl_int *status);
cl_int hook_create_kernels_in_program(cl_program program, cl_uint room, cl_kernel *made,
                                      cl_uint *count);
cl_kernel hook_clone_kernel(cl_kernel handle, cl_int *status);
cl_int hook_retain_kernel(cl_kernel handle);
cl_int hook_release_kernel(cl_kernel handle);

#endif
