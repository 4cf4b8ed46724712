/* Checks on the host's own calls. Each is a file here with a `struct host_check`, and a row in
 * checks.c. They are called after the driver, with no lock held, and change nothing. */
#ifndef CLASSERT_RUNTIME_CHECKS_CHECKS_H
#define CLASSERT_RUNTIME_CHECKS_CHECKS_H

#include "runtime/command.h"
#include "sites/kinds.h"

/* One call of clSetKernelArg, or of a function that sets a pointer argument. */
struct argument_call {
    struct kernel *kernel;
    cl_uint index;
    size_t size;
    const void *value;
};

/* `status` is what the driver returned. A member is NULL if the check does not care. */
struct host_check {
    enum kind kind;                                  /* it runs only if --checks has this */
    void (*expect_command)(struct command *command); /* this alone comes before the driver */
    void (*see_command)(const struct command *command, cl_int status);
    bool (*see_argument)(const struct argument_call *call, cl_int status); /* true: reported */
};

extern const struct host_check argument_check, dead_queue_check, hazard_check, written_check;

void checks_expect_command(struct command *command);
void checks_see_command(const struct command *command, cl_int status);

/* Returns whether a check has reported the call. */
bool checks_see_argument(const struct argument_call *call, cl_int status);

#endif
