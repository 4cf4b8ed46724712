/* A launch that the driver refuses for its sizes. A tuner brings that about on purpose, and then
 * launches the kernel another way. So the fault is held until the process ends, and is dropped if a
 * kernel of that name is launched meanwhile. The name stands for the kernel, since a tuner may
 * build a new program for each try. */
#include "base/lock.h"
#include "classert.h"
#include "report/report.h"
#include "runtime/checks/checks.h"
#include "runtime/checks/refusals/limits.h"
#include "runtime/collect/ledger.h"

#include <stdlib.h>
#include <utlist.h>

enum { TAKEN_BITS = 8 };

struct refusal {
    const char *kernel; /* as lasting text */
    struct fault fault;
    struct held_fault *copy; /* for the launcher, should the process crash; or NULL */
    struct refusal *prev, *next;
};

PROCESS_LOCK(lock);
static struct refusal *refusals;
static atomic_bool has_refusals;

/* Hashes of launches that the driver has taken. A sweep over group sizes may end with a refusal. */
static _Atomic uint64_t taken[1 << TAKEN_BITS];

static void forget_refusals(void)
{
    refusals = NULL;
    has_refusals = false;
}
AFTER_FORK(forget_refusals);

/* Equal for launches of one kernel and range, on one device, from one line. */
static uint64_t hash_of(const struct launch *launch)
{
    const uint64_t odd = UINT64_C(0x9e3779b97f4a7c15);
    const struct command *command = &launch->command;
    uint64_t hash =
        ((uintptr_t)command->kernel->lasting_name * odd + (uintptr_t)command->stack) * odd;
    hash = (hash + (uintptr_t)command->ledger->device) * odd;
    for (cl_uint axis = 0; axis < launch->dimensions; axis++)
        hash = (hash + launch->global[axis]) * odd;
    return hash;
}

/* Takes a refusal of this kernel off the list, or any for NULL. Returns NULL if there is none. */
static struct refusal *take_refusal(const char *kernel)
{
    pthread_mutex_lock(&lock);
    struct refusal *refusal = refusals;
    if (kernel)
        DL_SEARCH_SCALAR(refusals, refusal, kernel, kernel);
    if (refusal) {
        DL_DELETE(refusals, refusal);
        held_drop(refusal->copy);
    }
    has_refusals = refusals;
    pthread_mutex_unlock(&lock);
    return refusal;
}

static void report_refusals(void)
{
    for (struct refusal *refusal; (refusal = take_refusal(NULL)); free(refusal))
        report(&refusal->fault);
}

static void report_at_exit(void)
{
    atexit(report_refusals);
}

/* Returns false if the fault cannot be held. */
static bool hold(const char *kernel, struct fault *fault)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    struct refusal *refusal = report_has_taker() ? NULL : malloc(sizeof *refusal);
    if (!refusal)
        return false;
    pthread_once(&once, report_at_exit);
    *refusal = (struct refusal){.kernel = kernel, .copy = report_hold(fault), .fault = *fault};
    pthread_mutex_lock(&lock);
    DL_APPEND(refusals, refusal);
    has_refusals = true;
    pthread_mutex_unlock(&lock);
    return true;
}

/* Returns whether this line's earlier refusal of the kernel has been made to count this one too. */
static bool add_to_earlier(const struct command *command)
{
    struct refusal *refusal;
    pthread_mutex_lock(&lock);
    DL_FOREACH (refusals, refusal)
        if (refusal->kernel == command->kernel->lasting_name &&
            refusal->fault.host == command->stack)
            break;
    if (refusal)
        refusal->fault.count++;
    pthread_mutex_unlock(&lock);
    return refusal;
}

static void see_refusal(const struct launch *launch, cl_int status)
{
    struct fault fault = launch_range_fault(launch, KIND_API);
    if (!limits_explain(&fault, launch, status) || add_to_earlier(&launch->command)) {
        fault_free(&fault);
        return;
    }
    fault.error = classert_error_name(status);
    fault_note(&fault, "%s returned %s", launch->command.call, fault.error);
    if (!hold(launch->command.kernel->lasting_name, &fault))
        report(&fault);
}

static bool may_be_for_sizes(cl_int status)
{
    return status == CL_INVALID_WORK_GROUP_SIZE || status == CL_INVALID_WORK_ITEM_SIZE ||
           status == CL_OUT_OF_RESOURCES || status == CL_MEM_OBJECT_ALLOCATION_FAILURE ||
           status == CL_INVALID_VALUE;
}

static void see_command(const struct command *command, cl_int status)
{
    const struct launch *launch = launch_of(command);
    if (!launch)
        return;
    const uint64_t hash = hash_of(launch);
    _Atomic uint64_t *place = &taken[hash >> (64 - TAKEN_BITS)];
    if (status) {
        if (command->kernel->selected && may_be_for_sizes(status) && *place != hash)
            see_refusal(launch, status);
        return;
    }
    atomic_store_explicit(place, hash, memory_order_relaxed);
    for (struct refusal *refusal;
         has_refusals && (refusal = take_refusal(command->kernel->lasting_name)); free(refusal))
        fault_free(&refusal->fault);
}

const struct host_check refusal_check = {.kind = KIND_API, .see_command = see_command};
