#include "runtime/checks/checks.h"

#include "runtime/process.h"

static const struct host_check *const checks[] = {&argument_check, &dead_queue_check, &hazard_check,
                                                  &written_check, NULL};

static bool is_on(const struct host_check *check)
{
    return options.checks & kind_bit(check->kind);
}

void checks_expect_command(struct command *command)
{
    for (const struct host_check *const *check = checks; *check; check++)
        if ((*check)->expect_command && is_on(*check))
            (*check)->expect_command(command);
}

void checks_see_command(const struct command *command, cl_int status)
{
    for (const struct host_check *const *check = checks; *check; check++)
        if ((*check)->see_command && is_on(*check))
            (*check)->see_command(command, status);
}

bool checks_see_argument(const struct argument_call *call, cl_int status)
{
    bool reported = false;
    for (const struct host_check *const *check = checks; *check; check++)
        if ((*check)->see_argument && is_on(*check))
            reported |= (*check)->see_argument(call, status);
    return reported;
}
