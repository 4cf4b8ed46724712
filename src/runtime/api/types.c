/* OpenCL sees only an argument's bytes. A host that knows their type, as NumPy does, can have it
 * compared with the parameter's. */
#include "classert.h"
#include "report/report.h"
#include "runtime/prepare/kernels.h"
#include "runtime/process.h"

#include <string.h>

static const struct number_type {
    const char *name;
    bool is_real;
    int bits;
} types[] = {
    {"char", false, 8}, {"uchar", false, 8}, {"short", false, 16}, {"ushort", false, 16},
    {"int", false, 32}, {"uint", false, 32}, {"long", false, 64},  {"ulong", false, 64},
    {"half", true, 16}, {"float", true, 32}, {"double", true, 64},
};

static const struct number_type *type_named(const char *name)
{
    for (size_t i = 0; name && i < sizeof types / sizeof *types; i++)
        if (!strcmp(types[i].name, name))
            return &types[i];
    return NULL;
}

/* Kernels take a buffer as another type on purpose: as bytes, as vectors of integers to copy it
 * quickly, and as the bits of real numbers for sorting and for atomics. */
static bool is_usual_pun(const struct parameter_entry *parameter, const struct number_type *given,
                         bool is_real)
{
    if (parameter->lane_bits == 8 || given->bits == 8)
        return true;
    return !is_real && (parameter->lanes > 1 || given->bits == parameter->lane_bits);
}

static bool fits(const struct parameter_entry *parameter, const struct number_type *given,
                 bool is_empty)
{
    bool is_real = parameter->lane_type == VALUE_FLOAT || parameter->lane_type == VALUE_DOUBLE;
    if (!parameter->lanes || (is_real == given->is_real && parameter->lane_bits == given->bits))
        return true;
    /* Few hosts and devices have a type for half, so its bits travel as ushort. */
    if (parameter->lane_bits == 16 && given->bits == 16)
        return true;
    /* An empty buffer may be scratch space. Only the wrong width is then sure to be a slip. */
    if (parameter->takes == TAKES_BUFFER)
        return (is_empty && is_real != given->is_real) || is_usual_pun(parameter, given, is_real);
    return parameter->takes != TAKES_VALUE;
}

cl_int classert_check_argument_type(cl_kernel handle, cl_uint index, const char *type)
{
    struct kernel *kernel = kernel_find(handle);
    static const char empty[] = "empty ";
    bool is_empty = type && !strncmp(type, empty, strlen(empty));
    const struct number_type *given = type_named(is_empty ? type + strlen(empty) : type);
    if (!kernel || index >= kernel->argument_count)
        return kernel ? CL_INVALID_ARG_INDEX : CL_INVALID_KERNEL;
    if (!given)
        return CL_INVALID_VALUE;
    const struct parameter_entry *parameter = kernel_parameter(kernel, index);
    if (!parameter || !kernel->selected || !(options.checks & kind_bit(KIND_API)) ||
        fits(parameter, given, is_empty))
        return CL_SUCCESS;
    pthread_mutex_lock(&kernel->lock);
    bool has_wrong_size = kernel->arguments[index].size != (size_t)parameter->size;
    pthread_mutex_unlock(&kernel->lock);
    /* That has been reported when the argument was set. */
    if (parameter->takes == TAKES_VALUE && has_wrong_size)
        return CL_INVALID_ARG_VALUE;
    struct fault fault = kernel_fault(kernel, KIND_API);
    fault_say(&fault, "wrong type for argument %u of %s, %s (%s): it was given %s%s, of %d bits",
              index, kernel->name, parameter->name, parameter->type,
              parameter->takes == TAKES_BUFFER ? "a buffer of " : "", given->name, given->bits);
    report(&fault);
    return CL_INVALID_ARG_VALUE;
}
