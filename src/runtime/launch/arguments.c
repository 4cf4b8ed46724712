#include "runtime/launch/arguments.h"

#include "runtime/checks/checks.h"
#include "runtime/checks/released.h"
#include "runtime/launch/in_use.h"
#include "runtime/launch/uses.h"

#include <stdlib.h>
#include <string.h>
#include <utlist.h>

static bool keep_bytes(struct argument *argument, size_t size, const void *value)
{
    if (value && (!argument->has_bytes || size != argument->size)) {
        free(argument->bytes);
        argument->bytes = malloc(size + 1);
    }
    argument->has_bytes = value && argument->bytes;
    argument->size = size;
    if (argument->has_bytes)
        memcpy(argument->bytes, value, size);
    return argument->has_bytes || !value;
}

/* Most calls give a value of the same size as before, or the same object. Returns false, and
 * changes nothing, for any other. */
static bool keep_quickly(struct kernel *kernel, cl_uint index, pointer_setter *setter, size_t size,
                         const void *value)
{
    struct argument *argument = &kernel->arguments[index];
    if (argument->state != ARGUMENT_VALUE || !argument->has_bytes || !value ||
        size != argument->size || setter != argument->setter || argument->limit != UINT64_MAX)
        return false;
    bool is_same = !memcmp(value, argument->bytes, size);
    if (setter || kernel_parameter(kernel, index)->takes != TAKES_VALUE)
        return is_same && argument->storage && argument->set_at_endings == storage_endings();
    if (!is_same) {
        memcpy(argument->bytes, value, size);
        argument->version = ++kernel->version;
        kernel->facts_version += kernel->plan->value_matters[index];
    }
    return true;
}

static void keep(struct kernel *kernel, cl_uint index, pointer_setter *setter, size_t size,
                 const void *value)
{
    struct argument *argument = &kernel->arguments[index];
    const struct parameter_entry *parameter = kernel_parameter(kernel, index);
    struct extent extent = {0};
    bool known = parameter;
    kernel->valued_count -= argument->state == ARGUMENT_VALUE;
    kernel->unbounded_count -= argument->unbounded;
    kernel->objects_version++;
    argument->set_at_endings = storage_endings();
    argument->setter = setter;
    argument->handle = NULL;
    if (value && size == sizeof argument->handle && !(parameter && parameter->takes == TAKES_VALUE))
        memcpy(&argument->handle, value, size);
    argument->unbounded = false;
    if (setter)
        argument->unbounded = !extent_of_pointer(*(const void *const *)value, &extent);
    else if (parameter && parameter->takes == TAKES_LOCAL)
        extent.size = size;
    else if (parameter && parameter->takes == TAKES_SAMPLER && value && size == sizeof(cl_sampler))
        extent.flags = mode_of_sampler(*(const cl_sampler *)value);
    else if (parameter && parameter->takes == TAKES_BUFFER)
        known = (!value || size == sizeof(cl_mem)) &&
                extent_of_buffer(value ? *(const cl_mem *)value : NULL, &extent);
    bool is_memory =
        setter || (known && value && parameter->takes == TAKES_BUFFER && !extent.is_on_svm);
    in_use_apply(argument, is_memory ? *(const void *const *)value : NULL, &extent);
    bool new_number = parameter && kernel->plan->value_matters[index] &&
                      (!value || !argument->has_bytes || size != argument->size ||
                       memcmp(value, argument->bytes, size) != 0);
    kernel->facts_version += new_number || memcmp(&extent, &argument->extent, sizeof extent) != 0;
    argument->extent = extent;
    argument->version = ++kernel->version;
    known = known && keep_bytes(argument, size, value);
    argument->state = known ? ARGUMENT_VALUE : ARGUMENT_FOREIGN;
    kernel->valued_count += known;
    kernel->unbounded_count += argument->unbounded;
    uses_note_argument(argument, known ? parameter : NULL);
    if (argument->host_bytes.end && !kernel->may_write_host)
        kernel->may_write_host = true;
}

/* quirks.h: QUIRK_HOLDS_ARGUMENTS. A failure here shows again at the next launch. */
static void pass_at_once(const struct kernel *kernel, cl_uint index, size_t size, const void *value)
{
    const struct parameter_entry *parameter = kernel_parameter(kernel, index);
    const struct binding *holding;
    const struct instance *instance;
    LL_SEARCH_SCALAR(kernel->bindings, holding, facts.holds_arguments, true);
    if (holding && parameter && parameter->takes != TAKES_VALUE)
        LL_FOREACH (kernel->instances, instance)
            next.clSetKernelArg(instance->handle, index, size, value);
}

static cl_int note_set(struct kernel *kernel, cl_uint index, pointer_setter *setter, size_t size,
                       const void *value, cl_int status)
{
    if (!kernel)
        return status;
    bool told = checks_see_argument(&(struct argument_call){kernel, index, size, value}, status);
    if (index >= kernel->argument_count)
        return status;
    pthread_mutex_lock(&kernel->lock);
    if (!status && !keep_quickly(kernel, index, setter, size, value)) {
        keep(kernel, index, setter, size, value);
        if (!setter)
            pass_at_once(kernel, index, size, value);
    } else if (status && told && kernel->arguments[index].state == ARGUMENT_UNSET) {
        kernel->arguments[index].state = ARGUMENT_REFUSED;
    }
    pthread_mutex_unlock(&kernel->lock);
    return status;
}

cl_int hook_set_kernel_arg(cl_kernel handle, cl_uint index, size_t size, const void *value)
{
    struct kernel *kernel = kernel_find(handle);
    cl_int refusal = kernel ? released_refuse_argument(kernel, index, size, value) : CL_SUCCESS;
    if (refusal)
        return refusal;
    return note_set(kernel, index, NULL, size, value,
                    next.clSetKernelArg(handle, index, size, value));
}

cl_int argument_set_pointer(const char *call, pointer_setter *setter, cl_kernel handle,
                            cl_uint index, const void *pointer)
{
    struct kernel *kernel = kernel_find(handle);
    cl_int refusal = kernel ? released_refuse_pointer(kernel, index, call, pointer) : CL_SUCCESS;
    return refusal ? refusal
                   : note_set(kernel, index, setter, sizeof pointer, &pointer,
                              setter(handle, index, pointer));
}

cl_int hook_set_kernel_arg_svm_pointer(cl_kernel handle, cl_uint index, const void *pointer)
{
    return argument_set_pointer("clSetKernelArgSVMPointer", next.clSetKernelArgSVMPointer, handle,
                                index, pointer);
}

cl_int hook_set_kernel_exec_info(cl_kernel handle, cl_kernel_exec_info name, size_t size,
                                 const void *value)
{
    cl_int status = next.clSetKernelExecInfo(handle, name, size, value);
    struct kernel *kernel = status ? NULL : kernel_find(handle);
    if (!kernel)
        return status;
    struct exec_info *info = malloc(sizeof *info + size), *earlier;
    if (!info)
        return CL_OUT_OF_HOST_MEMORY;
    pthread_mutex_lock(&kernel->lock);
    LL_SEARCH_SCALAR(kernel->exec_infos, earlier, name, name);
    if (earlier)
        LL_DELETE(kernel->exec_infos, earlier);
    *info = (struct exec_info){.name = name, .size = size, .version = ++kernel->version};
    if (value)
        memcpy(info->bytes, value, size);
    LL_APPEND(kernel->exec_infos, info);
    kernel->may_write_host = true;
    pthread_mutex_unlock(&kernel->lock);
    free(earlier);
    return status;
}

/* With no site table, the driver may know the last parameter's name. Failing that, the source is
 * the only hint. */
static bool has_assert_params(const struct kernel *kernel)
{
    char name[16] = "";
    if (kernel->plan)
        return kernel->plan->entry->has_assert_params;
    cl_int status = next.clGetKernelArgInfo(kernel->handle, kernel->argument_count - 1,
                                            CL_KERNEL_ARG_NAME, sizeof name, name, NULL);
    if (status != CL_KERNEL_ARG_INFO_NOT_AVAILABLE)
        return !strcmp(name, "classert_real");
    const struct program *program = kernel->program;
    return program && program->source && strstr(program->source, "ASSERT_PARAMS") &&
           !(program->options && strstr(program->options, "NDEBUG"));
}

void arguments_supply_assert_params(struct kernel *kernel)
{
    cl_uint count = kernel->argument_count;
    for (cl_uint i = count - 2; count >= 2 && i < count; i++)
        if (kernel->arguments[i].state == ARGUMENT_UNSET && has_assert_params(kernel) &&
            !next.clSetKernelArg(kernel->handle, i, sizeof(cl_mem), &(cl_mem){NULL}))
            keep(kernel, i, NULL, sizeof(cl_mem), &(cl_mem){NULL});
}

struct argument *arguments_swap(struct kernel *kernel, struct argument *others)
{
    struct argument *before = kernel->arguments;
    kernel->arguments = others;
    kernel->version++;
    kernel->facts_version++;
    kernel->objects_version++;
    for (cl_uint i = 0; i < kernel->argument_count; i++)
        others[i].version = kernel->version;
    return before;
}

cl_int arguments_pass(const struct kernel *kernel, struct instance *instance)
{
    cl_int status = CL_SUCCESS;
    for (cl_uint i = 0; !status && i < kernel->argument_count; i++) {
        const struct argument *argument = &kernel->arguments[i];
        if (argument->version <= instance->version)
            continue;
        status = argument->setter
                     ? argument->setter(instance->handle, i, *(void **)argument->bytes)
                     : next.clSetKernelArg(instance->handle, i, argument->size,
                                           argument->has_bytes ? argument->bytes : NULL);
    }
    const struct exec_info *info;
    LL_FOREACH (kernel->exec_infos, info)
        if (!status && info->version > instance->version)
            status =
                next.clSetKernelExecInfo(instance->handle, info->name, info->size, info->bytes);
    if (!status)
        instance->version = kernel->version;
    return status;
}
