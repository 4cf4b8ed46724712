#include "runtime/launch/hidden.h"

#include "runtime/launch/arguments.h"
#include "sites/layout.h"

#include <string.h>

static cl_int set(const struct kernel *kernel, const struct instance *instance, cl_uint which,
                  size_t size, const void *value)
{
    return next.clSetKernelArg(instance->handle, kernel->argument_count + which, size, value);
}

static cl_int set_log(const struct kernel *kernel, struct instance *instance, const struct log *log)
{
    uint64_t serial = log ? log->serial : UINT64_MAX;
    if (instance->log == serial)
        return CL_SUCCESS;
    cl_mem buffer = log ? log->buffer : NULL;
    /* quirks.h: NULL BUFFER */
    cl_mem bell = log && log->bell.buffer ? log->bell.buffer : buffer;
    cl_int status = set(kernel, instance, CLASSERT_LOG_ARGUMENT, sizeof(cl_mem), &buffer);
    if (!status)
        status = set(kernel, instance, CLASSERT_BELL_ARGUMENT, sizeof(cl_mem), &bell);
    instance->log = status ? 0 : serial;
    return status;
}

cl_int hidden_set(const struct kernel *kernel, struct instance *instance, uint64_t launch,
                  struct log *log, const struct log_request *request)
{
    /* With no guard, nothing reads the launch argument, so its last value will do. */
    if (!log && instance->log == UINT64_MAX)
        return CL_SUCCESS;
    cl_ulong words[CLASSERT_WORDS_FOR((size_t)kernel->argument_count)];
    memset(words, 0, sizeof words);
    if (log && !log_admit(log, request, words))
        return CL_OUT_OF_HOST_MEMORY;
    words[CLASSERT_LAUNCH_NUMBER] = launch;
    words[CLASSERT_OPEN_WORLD] =
        kernel->settings || svm_in_use() || arguments_any_unbounded(kernel);
    size_t pointers = 0, samplers = 0;
    for (cl_uint i = 0; i < kernel->argument_count; i++) {
        enum takes takes = kernel_parameter(kernel, i)->takes;
        if (takes == TAKES_SAMPLER && samplers < CLASSERT_MOST_SAMPLERS)
            words[CLASSERT_SAMPLERS] |= (cl_ulong)kernel->arguments[i].extent.flags
                                        << CLASSERT_SAMPLER_SHIFT(samplers++);
        if (takes != TAKES_BUFFER && takes != TAKES_LOCAL)
            continue;
        const struct extent *extent = &kernel->arguments[i].extent;
        cl_ulong *own = words + CLASSERT_WORDS_FOR(pointers);
        own[CLASSERT_POINTER_SIZE] = extent->size;
        own[CLASSERT_POINTER_PLACE] = CLASSERT_PLACE(extent->offset, extent->flags);
        pointers++;
    }
    cl_int status = set(kernel, instance, CLASSERT_LAUNCH_ARGUMENT,
                        CLASSERT_WORDS_FOR(pointers) * sizeof *words, words);
    return status ? status : set_log(kernel, instance, log);
}
