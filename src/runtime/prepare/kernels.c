#include "runtime/prepare/kernels.h"

#include "base/lock.h"
#include "report/patterns.h"
#include "runtime/objects/lives.h"
#include "runtime/prepare/other_checks.h"
#include "runtime/process.h"
#include "sites/layout.h"
#include "stacks/chain.h"

#include <stdlib.h>
#include <string.h>
#include <utlist.h>

struct kernel *kernel_find(cl_kernel handle)
{
    return object_find(handle, OBJECT_KERNEL);
}

static void binding_free(struct binding *binding)
{
    struct binding *other, *following;
    LL_FOREACH_SAFE (binding->others, other, following)
        binding_free(other);
    footprints_free(binding->footprints);
    free(binding);
}

static void kernel_free(struct kernel *kernel)
{
    struct instance *instance, *next_instance;
    struct binding *binding, *next_binding;
    struct exec_info *info, *next_info;
    LL_FOREACH_SAFE (kernel->instances, instance, next_instance) {
        next.clReleaseKernel(instance->handle);
        free(instance);
    }
    LL_FOREACH_SAFE (kernel->bindings, binding, next_binding)
        binding_free(binding);
    LL_FOREACH_SAFE (kernel->exec_infos, info, next_info)
        free(info);
    for (cl_uint i = 0; kernel->arguments && i < kernel->argument_count; i++) {
        free(kernel->arguments[i].bytes);
        life_drop(kernel->arguments[i].life);
    }
    if (kernel->program) {
        kernel->program->kernels--;
        program_release(kernel->program->handle);
    }
    pthread_mutex_destroy(&kernel->lock);
    free(kernel->arguments);
    free(kernel->name);
    free(kernel);
}

static struct kernel *kernel_add(cl_kernel handle, struct program *program)
{
    size_t size = 0;
    struct kernel *kernel = handle ? calloc(1, sizeof *kernel) : NULL;
    if (!kernel)
        return NULL;
    *kernel = (struct kernel){.handle = handle, .facts_version = 1};
    lock_init_recursive(&kernel->lock);
    next.clGetKernelInfo(handle, CL_KERNEL_FUNCTION_NAME, 0, NULL, &size);
    kernel->name = calloc(size + 1, 1);
    if (!kernel->name ||
        next.clGetKernelInfo(handle, CL_KERNEL_FUNCTION_NAME, size, kernel->name, NULL) ||
        next.clGetKernelInfo(handle, CL_KERNEL_NUM_ARGS, sizeof(cl_uint), &kernel->argument_count,
                             NULL) ||
        !(kernel->arguments = calloc(kernel->argument_count + 1, sizeof *kernel->arguments))) {
        kernel_free(kernel);
        return NULL;
    }
    const char *lasting_name = chain_text(kernel->name);
    kernel->lasting_name = lasting_name ? lasting_name : "";
    patterns_see_kernel(&options, kernel->name);
    kernel->selected = options_select_kernel(&options, kernel->name);
    for (const struct twin *twin = program && !program->outdated ? program->twins : NULL;
         twin && !kernel->plan; twin = twin->next) {
        const struct plan *plan = twin_plan(twin, kernel->name);
        kernel->plan =
            plan && plan->entry->parameters.count == kernel->argument_count ? plan : NULL;
    }
    if (object_add(&kernel->object, handle, OBJECT_KERNEL, program ? &program->object : NULL) !=
        kernel) {
        kernel_free(kernel);
        return NULL;
    }
    if ((kernel->program = program))
        program->kernels++;
    return kernel;
}

/* Twin and original each have their own program-scope variables, so they must not take turns. */
static bool would_split_state(const struct program *program)
{
    bool stateful = false, any_original = false;
    const struct twin *twin;
    LL_FOREACH (program->twins, twin) {
        stateful |= twin->table && twin->table->stateful;
        any_original |= !twin->table;
        for (const struct plan *plan = twin->plans; plan < twin->plans + twin->plan_count; plan++)
            any_original |=
                plan->entry->why_unchecked || !options_select_kernel(&options, plan->entry->name);
    }
    return stateful && any_original;
}

static bool takes_the_same(const struct plan *plan, const struct plan *other)
{
    bool same = other && plan->entry->parameters.count == other->entry->parameters.count;
    for (size_t i = 0; same && i < plan->entry->parameters.count; i++)
        same = plan->entry->parameters.at[i].takes == other->entry->parameters.at[i].takes &&
               (!plan->value_matters[i] || other->value_matters[i]);
    return same;
}

static struct binding bind(const struct kernel *kernel, cl_device_id device)
{
    struct binding binding = {.device = device};
    binding.why_unchecked = kernel->program ? kernel->program->why_unchecked
                                            : "it was not made from source, or " NO_MEMORY;
    if (kernel->program && kernel->program->outdated && !kernel->plan) {
        binding.why_unchecked = "its program was built again while it had kernels";
        return binding;
    }
    for (struct twin *twin = kernel->program ? kernel->program->twins : NULL; twin;
         twin = twin->next) {
        if (!device_is_part_of(device, twin->device))
            continue;
        if (!twin->table)
            binding.why_unchecked = twin->instrumented->recipe.error;
        struct plan *plan = twin_plan(twin, kernel->name);
        if (!plan)
            continue;
        binding.facts = twin_device_facts(twin);
        binding.twin = twin;
        binding.plan = plan;

        binding.why_unchecked = plan->entry->why_unchecked;
        if (!takes_the_same(plan, kernel->plan))
            binding.why_unchecked = "Clang and the driver disagree on its parameters";
        else if (!plan->entry->why_unchecked && twin->table->stateful &&
                 would_split_state(kernel->program))
            binding.why_unchecked =
                "it shares program-scope variables with a kernel that is not checked";
        break;
    }
    return binding;
}

static struct binding *binding_new(struct binding found)
{
    found.footprints = found.plan ? footprints_new(found.plan->entry) : NULL;
    struct binding *binding =
        calloc(1, sizeof found + (found.twin ? found.twin->proof_words * sizeof(uint32_t) : 0));
    if (!binding || (found.plan && !found.footprints)) {
        footprints_free(found.footprints);
        free(binding);
        return NULL;
    }
    *binding = found;
    return binding;
}

struct binding *kernel_binding(struct kernel *kernel, cl_device_id device)
{
    struct binding *binding;
    LL_SEARCH_SCALAR(kernel->bindings, binding, device, device);
    if (!binding && (binding = binding_new(bind(kernel, device))))
        LL_PREPEND(kernel->bindings, binding);
    return binding;
}

struct binding *kernel_with_checks(const struct kernel *kernel, struct binding *binding,
                                   unsigned checks)
{
    struct binding *other;
    for (other = binding->others; other && other->twin->asked_checks != checks;)
        other = other->next;
    struct twin *twin = other ? NULL : twin_with_checks(binding->twin, checks);
    struct plan *plan = twin ? twin_plan(twin, kernel->name) : NULL;
    if (plan && !plan->entry->why_unchecked && takes_the_same(plan, kernel->plan) &&
        (other = binding_new((struct binding){.device = binding->device,
                                              .twin = twin,
                                              .plan = plan,
                                              .facts = twin_device_facts(twin)})))
        LL_PREPEND(binding->others, other);
    return other;
}

struct instance *kernel_instance(struct kernel *kernel, const struct variant *variant,
                                 cl_int *status)
{
    struct instance *instance;
    LL_SEARCH_SCALAR(kernel->instances, instance, variant, variant);
    *status = instance ? CL_SUCCESS : CL_OUT_OF_HOST_MEMORY;
    size_t words = CLASSERT_WORDS_FOR((size_t)kernel->argument_count);
    if (instance || !(instance = calloc(1, sizeof *instance + words * sizeof *instance->words)))
        return instance;
    instance->variant = variant;
    instance->handle = next.clCreateKernel(variant->program, kernel->name, status);
    if (!instance->handle) {
        free(instance);
        return NULL;
    }
    LL_PREPEND(kernel->instances, instance);
    return instance;
}

static cl_ulong local_argument_bytes(const struct kernel *kernel)
{
    cl_ulong given = 0;
    for (cl_uint i = 0; i < kernel->argument_count; i++)
        if (kernel_parameter(kernel, i)->takes == TAKES_LOCAL)
            given += kernel->arguments[i].extent.size;
    return given;
}

cl_ulong kernel_local_memory(const struct kernel *kernel, struct binding *binding)
{
    cl_ulong given = local_argument_bytes(kernel), *used = &binding->local_memory.used;
    if (!*used || given != binding->local_memory.given)
        next.clGetKernelWorkGroupInfo(kernel->handle, binding->device, CL_KERNEL_LOCAL_MEM_SIZE,
                                      sizeof *used, used, NULL);
    binding->local_memory.given = given;
    /* Not every driver counts the arguments, or even the variables, in its answer. */
    cl_ulong declared = given + (cl_ulong)binding->plan->entry->local_bytes;
    return declared > *used ? declared : *used;
}

bool kernel_overfills_local_memory(const struct kernel *kernel, struct binding *binding)
{
    const cl_ulong room = binding->facts.local_memory, given = local_argument_bytes(kernel);
    if (!room || given + (cl_ulong)binding->plan->entry->local_bytes <= room)
        return false;
    kernel_local_memory(kernel, binding);
    return given > room || binding->local_memory.used > room;
}

struct fault kernel_fault(const struct kernel *kernel, enum kind kind)
{
    const struct program *program = kernel->program;
    const struct place *place = kernel->plan ? &kernel->plan->entry->place : NULL;
    const char *file = !program ? "" : program->title && !place ? program->title : program->name;
    return fault_new(kind, file, place, kernel->name);
}

cl_kernel hook_create_kernel(cl_program program, const char *name, cl_int *status)
{
    cl_kernel handle = next.clCreateKernel(program, name, status);
    kernel_add(handle, program_find(program));
    return handle;
}

cl_int hook_create_kernels_in_program(cl_program program, cl_uint room, cl_kernel *made,
                                      cl_uint *count)
{
    cl_uint own_count = 0;
    count = count || !made ? count : &own_count;
    cl_int status = next.clCreateKernelsInProgram(program, room, made, count);
    for (cl_uint i = 0; !status && made && i < *count && i < room; i++) {
        kernel_add(made[i], program_find(program));
        life_begin_now(made[i], OBJECT_KERNEL, "clCreateKernelsInProgram", program, 0);
    }
    return status;
}

static void *copy_of(const void *bytes, size_t size)
{
    void *copy = malloc(size);
    return copy ? memcpy(copy, bytes, size) : NULL;
}

cl_kernel hook_clone_kernel(cl_kernel handle, cl_int *status)
{
    cl_kernel cloned = next.clCloneKernel(handle, status);
    struct kernel *from = kernel_find(handle),
                  *to = from ? kernel_add(cloned, from->program) : NULL;
    if (!to)
        return cloned;
    pthread_mutex_lock(&from->lock);
    to->version = from->version;
    for (cl_uint i = 0; i < to->argument_count; i++) {
        struct argument *argument = &to->arguments[i];
        *argument = from->arguments[i];
        argument->bytes = argument->has_bytes ? copy_of(argument->bytes, argument->size) : NULL;
        if (argument->has_bytes && !argument->bytes)
            *argument = (struct argument){.state = ARGUMENT_FOREIGN, .host_bytes = span_everywhere};
        life_hold_again(argument->life);
        to->valued_count += argument->state == ARGUMENT_VALUE;
        to->unbounded_count += argument->unbounded;
        if (argument->host_bytes.end)
            to->may_write_host = true;
    }
    struct exec_info *info;
    LL_FOREACH (from->exec_infos, info) {
        struct exec_info *copy = copy_of(info, sizeof *info + info->size);
        if (copy)
            LL_APPEND(to->exec_infos, copy);
        to->may_write_host = true;
    }
    pthread_mutex_unlock(&from->lock);
    return cloned;
}

cl_int hook_retain_kernel(cl_kernel handle)
{
    object_retain(handle, OBJECT_KERNEL);
    return next.clRetainKernel(handle);
}

cl_int hook_release_kernel(cl_kernel handle)
{
    struct kernel *kernel = object_release(handle, OBJECT_KERNEL);
    if (kernel)
        kernel_free(kernel);
    return next.clReleaseKernel(handle);
}
