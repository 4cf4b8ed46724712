/* An OpenCL layer that counts buffers and notes launches. A process's resident size cannot tell a
 * GPU's memory, and nvidia-smi counts in pools far larger than the buffers in question. */
#include "observer.h"

#include "../../tests/hosts/layer.h"

#include <stdatomic.h>
#include <string.h>

Observed bench_observed;

static cl_icd_dispatch below, hooks;
static cl_mem (*create_buffer_nv_below)(cl_context, cl_mem_flags, cl_bitfield, size_t, void *,
                                        cl_int *);

static void CL_CALLBACK forget(cl_mem buffer, void *size)
{
    (void)buffer;
    bench_observed.live_bytes -= (size_t)size;
}

static cl_mem count(cl_mem buffer, size_t size)
{
    if (!buffer)
        return NULL;
    size_t live = atomic_fetch_add(&bench_observed.live_bytes, size) + size;
    size_t peak = atomic_load(&bench_observed.peak_bytes);
    while (peak < live && !atomic_compare_exchange_weak(&bench_observed.peak_bytes, &peak, live))
        continue;
    below.clSetMemObjectDestructorCallback(buffer, forget, (void *)size);
    return buffer;
}

static cl_mem create_buffer(cl_context context, cl_mem_flags flags, size_t size, void *data,
                            cl_int *status)
{
    return count(below.clCreateBuffer(context, flags, size, data, status), size);
}

static cl_mem create_buffer_nv(cl_context context, cl_mem_flags flags, cl_bitfield nv_flags,
                               size_t size, void *data, cl_int *status)
{
    return count(create_buffer_nv_below(context, flags, nv_flags, size, data, status), size);
}

static void *find_extension(cl_platform_id platform, const char *name)
{
    void *function = below.clGetExtensionFunctionAddressForPlatform(platform, name);
    if (!function || strcmp(name, "clCreateBufferNV") != 0)
        return function;
    create_buffer_nv_below = function;
    return create_buffer_nv;
}

static cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                     const size_t *offset, const size_t *global, const size_t *local,
                     cl_uint wait_count, const cl_event *waits, cl_event *event)
{
    bench_observed.last_launched = kernel;
    return below.clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local,
                                        wait_count, waits, event);
}

cl_int clInitLayer(cl_uint entries, const cl_icd_dispatch *target, cl_uint *our_entries,
                   const cl_icd_dispatch **ours)
{
    *our_entries = layer_copy(&below, target, entries);
    hooks = below;
    hooks.clCreateBuffer = create_buffer;
    hooks.clGetExtensionFunctionAddressForPlatform = find_extension;
    hooks.clEnqueueNDRangeKernel = launch;
    *ours = &hooks;
    return CL_SUCCESS;
}
