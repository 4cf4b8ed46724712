/* Reports the wrong printf formats that the instrumenter has found in a kernel. That comes before
 * the kernel's first launch, which such a call may crash. */
#include "report/report.h"
#include "runtime/checks/checks.h"
#include "runtime/collect/ledger.h"

static void expect_command(struct command *command)
{
    struct kernel *kernel = command->kernel;
    if (!kernel || !kernel->plan || !kernel->selected || kernel->has_told_formats ||
        atomic_exchange(&kernel->has_told_formats, true))
        return;
    pthread_mutex_lock(&kernel->lock);
    const struct binding *binding = kernel_binding(kernel, command->ledger->device);
    pthread_mutex_unlock(&kernel->lock);
    if (!binding || !binding->plan)
        return;
    const char *program = binding->twin->instrumented->name;
    EACH_IN (wrong, binding->plan->entry->wrong_formats) {
        struct fault fault = fault_new(KIND_FORMAT, "", NULL, kernel->name);
        fault.at = fault_location_of(&fault, program, &wrong->place, wrong->function, "printf");
        fault.host = command->stack;
        fault_say(&fault, "%s", wrong->message);
        report(&fault);
    }
}

const struct host_check format_check = {.kind = KIND_FORMAT, .expect_command = expect_command};
