/* The barrier check's votes need a few words of local memory. Where a launch's arguments leave
 * none, one of those lends them. */
#include "runtime/checks/checks.h"

/* The ballot, and what its alignment may cost in an argument and in memory of its own. */
enum { BALLOT_BYTES = 16, LENT_PADDING = 4, OWN_PADDING = 128 };

static unsigned choose_setting(const struct launch *launch, const struct check_entry *entry,
                               cl_ulong *spare)
{
    const struct kernel *kernel = launch->command.kernel;
    (void)entry;
    if (*spare >= BALLOT_BYTES + OWN_PADDING) {
        *spare -= BALLOT_BYTES + OWN_PADDING;
        return 0;
    }
    for (cl_uint i = 0; i < kernel->argument_count && i < UINT8_MAX; i++)
        if (kernel_parameter(kernel, i)->takes == TAKES_LOCAL &&
            kernel->arguments[i].extent.size >= BALLOT_BYTES + LENT_PADDING)
            return 1 + i;
    return 0;
}

const struct host_check barrier_check = {.kind = KIND_BARRIER, .choose_setting = choose_setting};
