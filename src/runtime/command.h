/* One call by which the host enqueues something or waits for a queue. Every such call becomes a
 * command, takes the path in commands/path.h, and is shown to the checks in checks/. */
#ifndef CLASSERT_RUNTIME_COMMAND_H
#define CLASSERT_RUNTIME_COMMAND_H

#include "runtime/objects/area.h"
#include "sites/table.h"
#include "stacks/stack.h"

/* What the host knows once the call has returned. */
enum wait {
    NO_WAIT,
    WAIT,          /* the command has ended, and on an in-order queue all before it */
    WAIT_FOR_COPY, /* the driver has the host's data, but earlier launches may still be running */
    WAIT_FOR_ALL,  /* everything has ended, also on an out-of-order queue */
};

enum action {
    ACTION_OTHER, /* a launch, a wait, or something that changes no bytes */
    ACTION_COPY,  /* also a read or a write, which has the host's memory on one side */
    ACTION_FILL,
    ACTION_MAP, /* has `from` if the host may read, and `to` if the host may write */
    ACTION_UNMAP,
    ACTION_FREE,    /* of SVM; with no queue, the host frees it at once */
    ACTION_MIGRATE, /* of `objects`, or else of `pointers` and `sizes` */
    ACTION_NATIVE,  /* a function of the host's, which may do anything to its buffers */
    ACTION_UNKNOWN, /* may do anything to any memory, as a command buffer does */
    ACTION_MARKER,  /* with no wait list, a marker waits for all that the queue has been given */
    ACTION_BARRIER, /* a marker that the queue's later commands wait for */
    ACTION_WAIT_FOR_EVENT, /* which is no command of the queue's */
    ACTION_HANDOVER, /* to OpenGL or EGL, through which the host may learn of the command's end */
};

/* Some bytes that a command reads, or that it writes. A launch may touch only some of them. */
struct use {
    struct area area;
    enum access_mode mode;

    /* The rest is only for a launch. */
    uint16_t argument;
    bool has_svm_atomics;  /* some argument of the launch is in SVM with atomics */
    const char *parameter; /* the argument's name, as lasting text */
    int64_t origin;        /* where the argument points, as an offset in the area's storage */
    struct span whole;     /* the argument's object, as offsets in the area's storage */
    struct launch_inputs *launch;
};

struct command {
    const char *call; /* the OpenCL function's name */
    cl_command_queue queue;
    enum wait wait;
    cl_uint waits;
    const cl_event *wait_list;
    cl_event *event;

    const struct stack *stack; /* where the host made the call, from command_begin on */
    struct ledger *ledger;     /* the queue's ledger; NULL before the queue's first launch */

    bool is_ours;          /* a wait that the host has not asked for, and so knows nothing of */
    bool may_change_loans; /* the hazard check has found that it may write borrowed memory */
    uint64_t time_before;  /* the hazard check's time before the driver's call */

    struct host_read *host_read; /* the uninit check's, between its two hooks; or NULL */

    enum action action;
    struct area from, to; /* what a command other than a launch reads and writes */
    bool is_svm_call;     /* the pointers are meant as SVM, and not as the host's memory */
    bool maps_image;
    bool discards; /* a migration leaves the contents undefined */
    void *mapped;  /* what a map has returned, or an unmap is given */
    cl_uint object_count;
    const cl_mem *objects; /* the objects that are given, unless `from` and `to` have them */
    void *const *pointers; /* the SVM pointers that are freed or migrated */
    const size_t *sizes;   /* for a migration of SVM; NULL or 0 means a whole allocation */

    /* For a launch. */
    struct kernel *kernel;
    uint64_t launch_number;
    uint64_t shape; /* launches of one shape have the same uses; 0 if the uses are not known */
    struct launch_inputs *inputs; /* the reference that `uses` need, which command_end drops */
    struct use *uses;
    size_t use_count;
    struct span host_writes; /* the host's own memory that the launch may write */
    bool ran_unchecked;      /* the original ran because no twin could */
};

#endif
