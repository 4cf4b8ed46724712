/* One launch of a kernel by the host. launch/ runs it, and shows it to the checks on the way. */
#ifndef CLASSERT_RUNTIME_LAUNCH_H
#define CLASSERT_RUNTIME_LAUNCH_H

#include "runtime/command.h"
#include "runtime/prepare/kernels.h"

/* Why some checks did not look at all of a launch. */
struct gap {
    unsigned kinds;
    char *reason;
    struct gap *next;
};

struct launch {
    struct command command;

    /* The rest of the host's call. */
    cl_kernel handle;
    bool is_task;
    cl_uint dimensions;
    const size_t *offset, *global, *local;

    struct binding *binding;
    uint64_t number;
    unsigned checks; /* the kinds that the twin is to have: the run's, unless a tool adds one */
    bool is_replay;  /* a launch of our own, in which the kernel must print nothing */
    void *states[KIND_COUNT]; /* each is one check's own */
    struct gap *gaps;         /* these are reported once no lock is held */
};

/* The launch that a command is the first member of; NULL unless it launches a known kernel. */
static inline const struct launch *launch_of(const struct command *command)
{
    return command->kernel ? (const struct launch *)command : NULL;
}

/* A launch of no work-items touches nothing, so it has nothing to check. */
static inline bool launch_is_empty(const struct launch *launch)
{
    for (cl_uint axis = 0; axis < launch->dimensions; axis++)
        if (!launch->global[axis])
            return true;
    return false;
}

/* A fault at the kernel's name, which also has the launch's range and its host line. */
struct fault launch_range_fault(const struct launch *launch, enum kind kind);

void launch_add_gap(struct launch *launch, unsigned kinds, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

struct nd_range launch_nd_range(const struct launch *launch);

/* Makes `range` the launch's. Returns whether that has changed it. */
bool launch_update_range(const struct launch *launch, struct launch_range *range);

#endif
