#include "runtime/checks/released.h"

#include "classert.h"
#include "report/host.h"
#include "report/report.h"
#include "runtime/checks/checks.h"
#include "runtime/objects/freed.h"
#include "runtime/process.h"

#include <string.h>

static bool is_on(void)
{
    return options.checks & kind_bit(KIND_API);
}

static cl_int error_for(const char *call, enum object_type type)
{
    static const cl_int errors[OBJECT_TYPES] = {
        [OBJECT_DEVICE] = CL_INVALID_DEVICE,       [OBJECT_CONTEXT] = CL_INVALID_CONTEXT,
        [OBJECT_QUEUE] = CL_INVALID_COMMAND_QUEUE, [OBJECT_MEMORY] = CL_INVALID_MEM_OBJECT,
        [OBJECT_SVM] = CL_INVALID_VALUE,           [OBJECT_SAMPLER] = CL_INVALID_SAMPLER,
        [OBJECT_PROGRAM] = CL_INVALID_PROGRAM,     [OBJECT_KERNEL] = CL_INVALID_KERNEL,
        [OBJECT_EVENT] = CL_INVALID_EVENT};
    bool in_wait_list =
        type == OBJECT_EVENT && strstr(call, "Enqueue") && !strstr(call, "WaitForEvents");
    return in_wait_list ? CL_INVALID_EVENT_WAIT_LIST : errors[type];
}

static const char *article(const char *noun)
{
    return strchr("eiS", *noun) ? "an" : "a";
}

static const char *ended(const struct life_facts *facts)
{
    return facts->type == OBJECT_SVM ? "freed" : "released";
}

static struct fault fault_here(const char *kernel)
{
    struct fault fault = fault_new(KIND_API, "", NULL, kernel);
    fault.host = stack_take();
    fault.at = fault_host_location(&fault, fault.host);
    return fault;
}

static cl_int refuse(struct fault *fault, const char *call, const struct life_facts *facts,
                     cl_int error)
{
    fault->other.at = fault_host_location(fault, facts->released);
    fault->other.message =
        facts->type == OBJECT_SVM ? "it was freed here" : "its last reference was released here";
    fault->error = classert_error_name(error);
    fault_note(fault, "it was made by %s", facts->made_by);
    if (strcmp(call, "clSVMFree") != 0)
        fault_note(fault, "the driver was not called, and %s returned %s", call, fault->error);
    report(fault);
    return error;
}

cl_int released_refuse(const char *call, bool releases, const struct life_facts *facts)
{
    if (!is_on())
        return CL_SUCCESS;
    struct fault fault = fault_here("");
    fault_say(&fault, "%s%s was given %s %s that was %s already",
              releases && facts->type != OBJECT_SVM ? "one release too many: " : "", call,
              article(facts->noun), facts->noun, ended(facts));
    return refuse(&fault, call, facts, error_for(call, facts->type));
}

static struct fault argument_fault(const struct kernel *kernel, cl_uint index,
                                   const struct life_facts *facts, const char *when)
{
    const struct parameter_entry *parameter = kernel_parameter(kernel, index);
    struct fault fault = fault_here(kernel->name);
    fault_say(&fault, "argument %u of %s%s is %s %s that was %s %s", index, kernel->name,
              parameter ? fault_text(&fault, ", %s,", parameter->name) : "", article(facts->noun),
              facts->noun, ended(facts), when);
    return fault;
}

static cl_int refuse_argument(struct kernel *kernel, cl_uint index, const char *call,
                              const struct life_facts *facts)
{
    pthread_mutex_lock(&kernel->lock);
    if (kernel->arguments[index].state == ARGUMENT_UNSET)
        kernel->arguments[index].state = ARGUMENT_REFUSED;
    pthread_mutex_unlock(&kernel->lock);
    struct fault fault = argument_fault(kernel, index, facts, "already");
    return refuse(&fault, call, facts, error_for(call, facts->type));
}

cl_int released_refuse_argument(struct kernel *kernel, cl_uint index, size_t size,
                                const void *value)
{
    const struct parameter_entry *parameter = kernel_parameter(kernel, index);
    if (!is_on() || !kernel->selected || !parameter || parameter->takes == TAKES_VALUE || !value ||
        size != sizeof(void *))
        return CL_SUCCESS;
    enum object_type type = parameter->takes == TAKES_SAMPLER ? OBJECT_SAMPLER : OBJECT_MEMORY;
    struct life_facts facts;
    if (life_use(*(void *const *)value, type, &facts) != LIFE_OVER)
        return CL_SUCCESS;
    return refuse_argument(kernel, index, "clSetKernelArg", &facts);
}

cl_int released_refuse_pointer(struct kernel *kernel, cl_uint index, const char *call,
                               const void *pointer)
{
    struct life_facts facts;
    if (!is_on() || !kernel->selected || index >= kernel->argument_count ||
        !freed_holds(pointer, &facts))
        return CL_SUCCESS;
    cl_context context = NULL;
    next.clGetKernelInfo(kernel->handle, CL_KERNEL_CONTEXT, sizeof(cl_context), &context, NULL);
    return freed_is_certain(pointer, call, context) ? refuse_argument(kernel, index, call, &facts)
                                                    : CL_SUCCESS;
}

cl_int released_refuse_free(const char *call, void *pointer)
{
    struct life_facts facts;
    return life_use(pointer, OBJECT_SVM, &facts) == LIFE_OVER ? released_refuse(call, true, &facts)
                                                              : CL_SUCCESS;
}

static cl_int refuse_freed_area(const struct command *command, const struct area *area)
{
    const void *pointer = (const void *)(uintptr_t)area->start;
    struct life_facts facts;
    if (area->storage || !area->width || !freed_holds(pointer, &facts))
        return CL_SUCCESS;
    /* Either side of a copy may be the host's own memory. */
    cl_context context = command->action == ACTION_COPY ? NULL : life_parent(command->queue);
    return freed_is_certain(pointer, command->call, context)
               ? released_refuse(command->call, false, &facts)
               : CL_SUCCESS;
}

static cl_int refuse_command(const struct command *command)
{
    cl_int status = refuse_freed_area(command, &command->to);
    return status ? status : refuse_freed_area(command, &command->from);
}

const struct host_check freed_check = {.kind = KIND_API, .refuse_command = refuse_command};

cl_int released_refuse_launch(struct kernel *kernel, const char *call)
{
    const uint64_t ended = lives_ended_arguments();
    if (kernel->lives_looked_at == ended || !is_on() || !kernel->selected)
        return CL_SUCCESS;
    struct life_facts facts = {0};
    cl_uint index = 0;
    pthread_mutex_lock(&kernel->lock);
    while (index < kernel->argument_count && !life_is_over(kernel->arguments[index].life, &facts))
        index++;
    pthread_mutex_unlock(&kernel->lock);
    if (!facts.noun) {
        kernel->lives_looked_at = ended;
        return CL_SUCCESS;
    }
    struct fault fault = argument_fault(kernel, index, &facts, "before the launch");
    fault_note(&fault, "a kernel does not keep its arguments alive, but an enqueued launch does");
    return refuse(&fault, call, &facts,
                  facts.type == OBJECT_SVM ? CL_INVALID_KERNEL_ARGS : error_for(call, facts.type));
}
