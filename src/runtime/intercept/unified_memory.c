#include "runtime/intercept/unified_memory.h"

#include "runtime/checks/released.h"
#include "runtime/commands/path.h"
#include "runtime/intercept/unseen.h"
#include "runtime/objects/storage.h"

#include <string.h>

/* The host reaches a device's allocation only by commands, as with coarse-grained SVM. */
static void *allocated(const struct extension *extension, cl_context context, size_t size,
                       void *pointer)
{
    const cl_svm_mem_flags grain =
        strstr(extension->name, "Device") ? 0 : CL_MEM_SVM_FINE_GRAIN_BUFFER;
    svm_add(pointer, size, CL_MEM_READ_WRITE | grain, context, extension->name);
    return pointer;
}

static void *allocate(const struct extension *extension, cl_context context, cl_device_id device,
                      const void *properties, size_t size, cl_uint alignment, cl_int *status)
{
    void *(*real)(cl_context, cl_device_id, const void *, size_t, cl_uint, cl_int *) =
        (__typeof__(real))extension->real;
    return allocated(extension, context, size,
                     real(context, device, properties, size, alignment, status));
}

static void *allocate_on_host(const struct extension *extension, cl_context context,
                              const void *properties, size_t size, cl_uint alignment,
                              cl_int *status)
{
    void *(*real)(cl_context, const void *, size_t, cl_uint, cl_int *) =
        (__typeof__(real))extension->real;
    return allocated(extension, context, size, real(context, properties, size, alignment, status));
}

static cl_int release(const struct extension *extension, cl_context context, void *pointer)
{
    struct storage *freed = NULL;
    cl_int status = released_refuse_free(extension->name, pointer);
    if (status)
        return status;
    if (strstr(extension->name, "Blocking"))
        unseen_call(extension->name);
    else
        command_free_at_once(extension->name, pointer);
    svm_set_aside(pointer, &freed);
    status = ((cl_int(*)(cl_context, void *))extension->real)(context, pointer);
    svm_settle(freed, !status);
    return status;
}

const struct wrapping unified_memory_functions[] = {
    {"cl@(Device|Shared)MemAllocINTEL", (any_function *)allocate},
    {"clHostMemAllocINTEL", (any_function *)allocate_on_host},
    {"clMem?(Blocking)FreeINTEL", (any_function *)release},
    {0},
};
