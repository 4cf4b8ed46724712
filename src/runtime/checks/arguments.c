/* Kernel arguments that are wrong on any device: a wrong index, size or value, and one that was
 * never set. */
#include "classert.h"
#include "report/report.h"
#include "runtime/checks/checks.h"
#include "runtime/prepare/kernels.h"

struct label {
    char text[320];
};

/* From the site table, or else from what the driver will tell. */
static struct label label_of(const struct kernel *kernel, cl_uint index)
{
    char name[128] = "", type[128] = "";
    struct label label;
    const struct parameter_entry *parameter = kernel_parameter(kernel, index);
    if (parameter) {
        snprintf(name, sizeof name, "%s", parameter->name);
        snprintf(type, sizeof type, "%s", parameter->type);
    } else {
        next.clGetKernelArgInfo(kernel->handle, index, CL_KERNEL_ARG_NAME, sizeof name - 1, name,
                                NULL);
        next.clGetKernelArgInfo(kernel->handle, index, CL_KERNEL_ARG_TYPE_NAME, sizeof type - 1,
                                type, NULL);
    }
    snprintf(label.text, sizeof label.text,
             *type ? "argument %u of %s, %s (%s)" : "argument %u of %s", index, kernel->name, name,
             type);
    return label;
}

static const char *wanted(const struct parameter_entry *parameter)
{
    static const char *const names[] = {
        [TAKES_VALUE] = "a value",
        [TAKES_BUFFER] = "a buffer's cl_mem or NULL",
        [TAKES_LOCAL] = "a size above zero and a NULL value",
        [TAKES_IMAGE] = "an image's cl_mem",
        [TAKES_SAMPLER] = "a cl_sampler",
        [TAKES_OTHER] = "a handle",
    };
    return names[parameter->takes];
}

static size_t wanted_size(const struct parameter_entry *parameter)
{
    return parameter->takes == TAKES_VALUE   ? (size_t)parameter->size
           : parameter->takes == TAKES_LOCAL ? 0
                                             : sizeof(cl_mem);
}

static void report_with_status(struct fault *fault, const char *call, cl_int status)
{
    fault->error = status ? classert_error_name(status) : NULL;
    if (status)
        fault_note(fault, "%s returned %s", call, fault->error);
    else
        fault_note(fault, "this driver let it pass, but others refuse it");
    report(fault);
}

static bool see_argument(const struct argument_call *call, cl_int status)
{
    const struct kernel *kernel = call->kernel;
    const cl_uint index = call->index;
    const size_t size = call->size;
    const struct parameter_entry *parameter = kernel_parameter(kernel, index);
    size_t needed = parameter ? wanted_size(parameter) : 0;
    bool wrong_size = needed && needed != size && call->value;
    bool refused = status == CL_INVALID_ARG_INDEX || status == CL_INVALID_ARG_SIZE ||
                   status == CL_INVALID_ARG_VALUE || status == CL_INVALID_MEM_OBJECT ||
                   status == CL_INVALID_SAMPLER;
    if (!(refused || (!status && wrong_size)) || !kernel->selected)
        return false;
    struct fault fault = kernel_fault(kernel, KIND_API);
    if (index >= kernel->argument_count)
        fault_say(&fault, "%s has no argument %u: it takes %u", kernel->name, index,
                  kernel->argument_count);
    else if (needed && needed != size)
        fault_say(&fault, "wrong size for %s: it takes %zu byte%s and was given %zu",
                  label_of(kernel, index).text, needed, needed == 1 ? "" : "s", size);
    else
        fault_say(&fault, "wrong value for %s: it %s%s%swas given %zu bytes%s",
                  label_of(kernel, index).text, parameter ? "takes " : "",
                  parameter ? wanted(parameter) : "", parameter ? ", and " : "", size,
                  !call->value                    ? " at NULL"
                  : status == CL_INVALID_ARG_SIZE ? ""
                                                  : " of something else");
    report_with_status(&fault, "clSetKernelArg", status);
    return true;
}

/* Some drivers launch a kernel that lacks an argument. We then run its original, unchecked. */
static void see_command(const struct command *command, cl_int status)
{
    struct kernel *kernel = command->kernel;
    if (!kernel || !kernel->selected ||
        (status ? status != CL_INVALID_KERNEL_ARGS : !command->ran_unchecked))
        return;
    for (cl_uint i = 0; i < kernel->argument_count; i++) {
        pthread_mutex_lock(&kernel->lock);
        bool is_unset = kernel->arguments[i].state == ARGUMENT_UNSET;
        pthread_mutex_unlock(&kernel->lock);
        if (!is_unset)
            continue;
        struct fault fault = kernel_fault(kernel, KIND_API);
        fault_say(&fault, "%s, was never set", label_of(kernel, i).text);
        report_with_status(&fault, "the launch", status);
    }
}

const struct host_check argument_check = {
    .kind = KIND_API, .see_command = see_command, .see_argument = see_argument};
