#include "runtime/misuse.h"

#include "classert.h"
#include "report/report.h"
#include "runtime/process.h"

struct label {
    char text[320];
};

/* From the site table, or else from what the driver will tell. */
static struct label label_of(const struct kernel *kernel, cl_uint index)
{
    char name[128] = "", type[128] = "";
    struct label label;
    if (kernel->plan) {
        const json_t *parameter = table_row(kernel->plan->entry, "parameters", index);
        snprintf(name, sizeof name, "%s", table_text(parameter, "name"));
        snprintf(type, sizeof type, "%s", table_text(parameter, "type"));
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

static const char *wanted(const struct parameter *parameter)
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

static size_t wanted_size(const struct parameter *parameter)
{
    return parameter->takes == TAKES_VALUE   ? parameter->size
           : parameter->takes == TAKES_LOCAL ? 0
                                             : sizeof(cl_mem);
}

static void note_status(json_t *record, const char *call, cl_int status)
{
    if (status)
        record_note(record, "%s returned %s", call, classert_error_name(status));
    else
        record_note(record, "this driver let it pass, but others refuse it");
    if (status)
        json_object_set_new(record, "error", json_string(classert_error_name(status)));
}

bool misuse_check_argument(const struct kernel *kernel, cl_uint index, size_t size,
                           const void *value, cl_int status)
{
    bool exists = index < kernel->argument_count;
    const struct parameter *parameter =
        kernel->plan && exists ? &kernel->plan->parameters[index] : NULL;
    size_t needed = parameter ? wanted_size(parameter) : 0;
    bool wrong_size = needed && needed != size && value;
    bool refused = status == CL_INVALID_ARG_INDEX || status == CL_INVALID_ARG_SIZE ||
                   status == CL_INVALID_ARG_VALUE || status == CL_INVALID_MEM_OBJECT ||
                   status == CL_INVALID_SAMPLER;
    if (!(refused || (!status && wrong_size)) || !kernel->selected ||
        !(options.checks & kind_bit(KIND_API)))
        return false;
    json_t *record = kernel_record(kernel, KIND_API);
    if (!exists)
        record_say(record, "%s has no argument %u: it takes %u", kernel->name, index,
                   kernel->argument_count);
    else if (needed && needed != size)
        record_say(record, "wrong size for %s: it takes %zu bytes and was given %zu",
                   label_of(kernel, index).text, needed, size);
    else
        record_say(record, "wrong value for %s: it %s%s%swas given %zu bytes%s",
                   label_of(kernel, index).text, parameter ? "takes " : "",
                   parameter ? wanted(parameter) : "", parameter ? ", and " : "", size,
                   !value                          ? " at NULL"
                   : status == CL_INVALID_ARG_SIZE ? ""
                                                   : " of something else");
    note_status(record, "clSetKernelArg", status);
    report(record);
    return true;
}

void misuse_report_unset(const struct kernel *kernel, cl_int status)
{
    if (!kernel->selected || !(options.checks & kind_bit(KIND_API)))
        return;
    for (cl_uint i = 0; i < kernel->argument_count; i++) {
        if (kernel->arguments[i].state != ARGUMENT_UNSET)
            continue;
        json_t *record = kernel_record(kernel, KIND_API);
        record_say(record, "%s, was never set", label_of(kernel, i).text);
        note_status(record, "the launch", status);
        report(record);
    }
}
