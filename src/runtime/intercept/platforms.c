#include "runtime/intercept/platforms.h"

#include "base/lock.h"
#include "runtime/intercept/hooks.h"

PROCESS_LOCK(lock);
static cl_icd_dispatch usual;       /* what `next` held before it was diverted */
static cl_icd_dispatch below_other; /* the target of the latest further loader */

/* The other loader's function that is to make this thread's context, and whether it is running. */
static _Thread_local void *maker;
static _Thread_local bool is_making;

/* A context has to pass through the hook, and then on to its own loader:
 *
 *   exported symbol ─────┐
 *   loader ──> as_layer ─┴─> above ──> hook ──> below ──> maker */
#define DIVERSION(name, parameters, arguments)                       \
    static cl_context below_##name parameters                        \
    {                                                                \
        __typeof__(next.name) function = maker ? maker : usual.name; \
        is_making = maker;                                           \
        maker = NULL;                                                \
        return function arguments;                                   \
    }                                                                \
    static cl_context above_##name parameters                        \
    {                                                                \
        pthread_mutex_lock(&lock);                                   \
        if (next.name != below_##name) {                             \
            usual.name = next.name;                                  \
            next.name = below_##name;                                \
        }                                                            \
        pthread_mutex_unlock(&lock);                                 \
        cl_context context = hooked.name arguments;                  \
        maker = NULL;                                                \
        is_making = false;                                           \
        return context;                                              \
    }                                                                \
    static cl_context as_layer_##name parameters                     \
    {                                                                \
        if (is_making)                                               \
            return below_other.name arguments;                       \
        maker = below_other.name;                                    \
        return above_##name arguments;                               \
    }

typedef void CL_CALLBACK on_error(const char *text, const void *details, size_t size, void *data);

DIVERSION(clCreateContext,
          (const cl_context_properties *properties, cl_uint count, const cl_device_id *devices,
           on_error *notify, void *data, cl_int *status),
          (properties, count, devices, notify, data, status))
DIVERSION(clCreateContextFromType,
          (const cl_context_properties *properties, cl_device_type type, on_error *notify,
           void *data, cl_int *status),
          (properties, type, notify, data, status))

void *platforms_entrance(const char *name, const void *caller)
{
    void *function = driver_of_other_loader(name, caller);
    if (!function || LISTS_PLATFORMS(name))
        return function;
    maker = function;
    return strcmp(name, "clCreateContext") ? (void *)above_clCreateContextFromType
                                           : (void *)above_clCreateContext;
}

const cl_icd_dispatch *platforms_layer(const cl_icd_dispatch *target)
{
    static cl_icd_dispatch layer;
    below_other.clCreateContext = target->clCreateContext;
    below_other.clCreateContextFromType = target->clCreateContextFromType;
    layer = hooked;
    /* The loader passes over a layer's empty entries. */
    layer.clGetPlatformIDs = NULL;
    layer.clGetPlatformInfo = NULL;
    layer.clGetDeviceIDs = NULL;
    layer.clCreateContext = as_layer_clCreateContext;
    layer.clCreateContextFromType = as_layer_clCreateContextFromType;
    return &layer;
}
