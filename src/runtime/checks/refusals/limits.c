#include "runtime/checks/refusals/limits.h"

#include "runtime/collect/ledger.h"

#include <inttypes.h>
#include <string.h>

enum { MOST_AXES = 16 };

/* A limit that the driver will not tell is SIZE_MAX. */
struct limits {
    size_t device_items, kernel_items; /* in one group */
    size_t axis_items[MOST_AXES];
    size_t required[3]; /* by reqd_work_group_size, or all 0 */
};

struct sizes {
    size_t at[3];
};

static struct limits limits_of(const struct launch *launch)
{
    cl_device_id device = launch->command.ledger->device;
    struct limits limits = {SIZE_MAX, SIZE_MAX, {SIZE_MAX, SIZE_MAX, SIZE_MAX}, {0}};
    next.clGetDeviceInfo(device, CL_DEVICE_MAX_WORK_GROUP_SIZE, sizeof limits.device_items,
                         &limits.device_items, NULL);
    next.clGetDeviceInfo(device, CL_DEVICE_MAX_WORK_ITEM_SIZES, sizeof limits.axis_items,
                         limits.axis_items, NULL);
    next.clGetKernelWorkGroupInfo(launch->handle, device, CL_KERNEL_WORK_GROUP_SIZE,
                                  sizeof limits.kernel_items, &limits.kernel_items, NULL);
    next.clGetKernelWorkGroupInfo(launch->handle, device, CL_KERNEL_COMPILE_WORK_GROUP_SIZE,
                                  sizeof limits.required, limits.required, NULL);
    return limits;
}

static struct sizes sizes_from(const size_t *given, unsigned dimensions)
{
    struct sizes sizes = {{1, 1, 1}};
    memcpy(sizes.at, given, dimensions * sizeof *given);
    return sizes;
}

/* Such as "16 x 16". */
static const char *text_of(struct fault *fault, struct sizes sizes, unsigned dimensions)
{
    const char *text = fault_text(fault, "%zu", sizes.at[0]);
    for (unsigned axis = 1; axis < dimensions; axis++)
        text = fault_text(fault, "%s x %zu", text, sizes.at[axis]);
    return text;
}

/* SIZE_MAX if it is more. */
static size_t product_of(struct sizes sizes)
{
    size_t product;
    return __builtin_mul_overflow(sizes.at[0], sizes.at[1], &product) ||
                   __builtin_mul_overflow(product, sizes.at[2], &product)
               ? SIZE_MAX
               : product;
}

/* Returns the rule that a launch's groups break, or NULL. Some devices allow uneven groups, so
 * those count only if the driver's error `blames_groups`. */
static const char *broken_rule(struct fault *fault, const struct launch *launch,
                               const struct limits *limits, struct sizes local, bool blames_groups)
{
    const struct sizes required = sizes_from(limits->required, 3);
    const size_t items = product_of(local);
    if (required.at[0] && memcmp(&required, &local, sizeof local) != 0)
        return fault_text(fault, "the kernel requires groups of %s", text_of(fault, required, 3));
    if (!items)
        return "a group cannot have a size of 0";
    if (items > limits->device_items)
        return fault_text(
            fault,
            "a group has %zu work-items, and the device allows %zu (CL_DEVICE_MAX_WORK_GROUP_SIZE)",
            items, limits->device_items);
    if (items > limits->kernel_items)
        return fault_text(fault,
                          "a group has %zu work-items, and this kernel allows %zu here "
                          "(CL_KERNEL_WORK_GROUP_SIZE)",
                          items, limits->kernel_items);
    for (unsigned axis = 0; axis < launch->dimensions; axis++)
        if (local.at[axis] > limits->axis_items[axis])
            return fault_text(fault,
                              "a group has %zu work-items on axis %u, and the device allows %zu "
                              "(CL_DEVICE_MAX_WORK_ITEM_SIZES)",
                              local.at[axis], axis, limits->axis_items[axis]);
    for (unsigned axis = 0; blames_groups && axis < launch->dimensions; axis++)
        if (launch->global[axis] % local.at[axis])
            return fault_text(fault, "the group size %zu does not divide the range %zu on axis %u",
                              local.at[axis], launch->global[axis], axis);
    return NULL;
}

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* The largest size up to `most` that divides `whole`. */
static size_t divisor_of(size_t whole, size_t most)
{
    size_t size = least(most, whole);
    while (size > 1 && whole % size)
        size--;
    return size ? size : 1;
}

/* Groups like the launch's that are within the limits, and that divide this range. */
static struct sizes fitted(struct sizes local, struct sizes global, const struct limits *limits)
{
    const size_t items = least(least(limits->device_items, limits->kernel_items), 1 << 16);
    for (unsigned axis = 0; axis < 3; axis++)
        local.at[axis] = divisor_of(global.at[axis],
                                    least(local.at[axis], least(limits->axis_items[axis], items)));
    while (product_of(local) > items && product_of(local) > 1) {
        unsigned longest = local.at[1] >= local.at[0];
        longest = local.at[2] >= local.at[longest] ? 2 : longest;
        local.at[longest] = divisor_of(global.at[longest], local.at[longest] - 1);
    }
    return local;
}

static struct sizes rounded_up(struct sizes global, struct sizes local)
{
    for (unsigned axis = 0; axis < 3; axis++)
        if (local.at[axis] && global.at[axis] % local.at[axis])
            global.at[axis] += local.at[axis] - global.at[axis] % local.at[axis];
    return global;
}

static void advise(struct fault *fault, const struct launch *launch, const struct limits *limits,
                   struct sizes local)
{
    const struct sizes global = sizes_from(launch->global, launch->dimensions);
    const bool is_required = limits->required[0];
    unsigned dimensions = launch->dimensions;
    local = is_required ? sizes_from(limits->required, 3) : local;
    while (dimensions < 3 && local.at[dimensions] * local.at[2] > 1)
        dimensions++;
    const struct sizes padded = rounded_up(global, local), kept = fitted(local, padded, limits);
    const bool can_keep = !memcmp(&kept, &local, sizeof local);
    const bool needs_padding = memcmp(&padded, &global, sizeof global) != 0;
    if (!is_required || (can_keep && !needs_padding))
        fault_note(fault, "groups of %s would fit this range",
                   text_of(fault, fitted(local, global, limits), dimensions));
    if (can_keep && needs_padding)
        fault_note(fault,
                   "a range of %s would fit groups of %s, if the kernel skips the added work-items",
                   text_of(fault, padded, dimensions), text_of(fault, local, dimensions));
}

static const char *explain_groups(struct fault *fault, const struct launch *launch,
                                  bool blames_groups)
{
    const struct limits limits = limits_of(launch);
    if (!launch->local && !limits.required[0])
        return NULL;
    const struct sizes local = launch->local ? sizes_from(launch->local, launch->dimensions)
                                             : sizes_from(limits.required, 3);
    const char *rule = broken_rule(fault, launch, &limits, local, blames_groups);
    if (!rule && !launch->local && blames_groups)
        rule = "the kernel requires a group size, and the launch gives none";
    if (rule)
        advise(fault, launch, &limits, local);
    return rule;
}

const char *limits_explain_memory(struct fault *fault, const struct launch *launch)
{
    const struct kernel *kernel = launch->command.kernel;
    cl_device_id device = launch->command.ledger->device;
    cl_ulong local = CL_ULONG_MAX, constant = CL_ULONG_MAX, used = 0;
    const bool has_plan = kernel->plan && launch->binding && launch->binding->plan;
    next.clGetDeviceInfo(device, CL_DEVICE_LOCAL_MEM_SIZE, sizeof local, &local, NULL);
    next.clGetDeviceInfo(device, CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE, sizeof constant, &constant,
                         NULL);
    if (has_plan)
        used = kernel_local_memory(kernel, launch->binding);
    else
        next.clGetKernelWorkGroupInfo(launch->handle, device, CL_KERNEL_LOCAL_MEM_SIZE, sizeof used,
                                      &used, NULL);
    for (cl_uint i = 0; has_plan && i < kernel->argument_count; i++) {
        const struct parameter_entry *parameter = kernel_parameter(kernel, i);
        const uint64_t size = kernel->arguments[i].extent.size;
        if (used > local && parameter->takes == TAKES_LOCAL)
            fault_note(fault, "the argument %s takes %" PRIu64 " bytes", parameter->name, size);
        if (used <= local && strstr(parameter->type, "__constant ") && size > constant &&
            !kernel->arguments[i].unbounded)
            return fault_text(fault,
                              "the constant argument %s has %" PRIu64
                              " bytes, and the device allows %" PRIu64
                              " (CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE)",
                              parameter->name, size, constant);
    }
    if (used <= local)
        return NULL;
    fault_note(fault, "it would fit with %" PRIu64 " bytes fewer", used - local);
    return fault_text(fault,
                      "a group needs %" PRIu64 " bytes of local memory, and the device has %" PRIu64
                      " (CL_DEVICE_LOCAL_MEM_SIZE)",
                      used, local);
}

bool limits_explain(struct fault *fault, const struct launch *launch, cl_int status)
{
    struct kernel *kernel = launch->command.kernel;
    const bool blames_groups =
        status == CL_INVALID_WORK_GROUP_SIZE || status == CL_INVALID_WORK_ITEM_SIZE;
    const char *rule = NULL;
    pthread_mutex_lock(&kernel->lock);
    if (!blames_groups)
        rule = limits_explain_memory(fault, launch);
    pthread_mutex_unlock(&kernel->lock);
    if (!rule)
        rule = explain_groups(fault, launch, blames_groups);
    if (rule)
        fault_say(fault, "the driver refused a launch of %s: %s", kernel->name, rule);
    return rule;
}
