#include "runtime/reference/worker/limits.h"

#include <inttypes.h>

/* The answer may be a size_t or a cl_ulong. A limit that the driver will not tell is none. */
static uint64_t device_limit(const struct errand *errand, cl_device_info name)
{
    uint64_t limit = 0;
    return clGetDeviceInfo(errand->station->device, name, sizeof limit, &limit, NULL) ? UINT64_MAX
                                                                                      : limit;
}

/* Such as "its work-groups have 512 work-items, and CL_DEVICE_MAX_WORK_GROUP_SIZE is 256 there". */
static bool allows(struct errand *errand, const char *subject, uint64_t needed, const char *unit,
                   cl_uint name, const char *limit_name, uint64_t limit)
{
    if (needed <= limit)
        return true;
    errand->reply.limit = name;
    return errand_fail(errand, NEWS_REFUSED, "%s %" PRIu64 " %s, and %s is %" PRIu64 " there",
                       subject, needed, unit, limit_name, limit);
}

#define ALLOWS(subject, needed, unit, name, limit) \
    allows(errand, subject, needed, unit, name, #name, limit)
#define DEVICE_ALLOWS(subject, needed, unit, name) \
    allows(errand, subject, needed, unit, name, #name, device_limit(errand, name))

static bool allows_piece(struct errand *errand, const struct piece_order *piece)
{
    if (piece->image_type && !device_limit(errand, CL_DEVICE_IMAGE_SUPPORT)) {
        errand->reply.limit = CL_DEVICE_IMAGE_SUPPORT;
        return errand_fail(errand, NEWS_REFUSED, "it takes an image, and the device has none");
    }
    if (piece->image_type == CL_MEM_OBJECT_IMAGE2D)
        return DEVICE_ALLOWS("an image is", piece->width, "pixels wide",
                             CL_DEVICE_IMAGE2D_MAX_WIDTH) &&
               DEVICE_ALLOWS("an image is", piece->height, "pixels high",
                             CL_DEVICE_IMAGE2D_MAX_HEIGHT);
    return DEVICE_ALLOWS("an argument has", piece->size, "bytes", CL_DEVICE_MAX_MEM_ALLOC_SIZE);
}

bool limits_allow_memory(struct errand *errand)
{
    EACH_IN (piece, errand->order->pieces)
        if (!allows_piece(errand, piece))
            return false;
    return true;
}

/* NVIDIA launches larger groups than it gives as a kernel's limit, so that is left to the driver.
 */
static bool allows_groups(struct errand *errand)
{
    enum { MOST_AXES = 16 };
    size_t items = 1, most[MOST_AXES] = {SIZE_MAX, SIZE_MAX, SIZE_MAX};
    clGetDeviceInfo(errand->station->device, CL_DEVICE_MAX_WORK_ITEM_SIZES, sizeof most, most,
                    NULL);
    const size_array local = errand->order->local;
    EACH_IN (size, local)
        items *= *size;
    bool fits =
        DEVICE_ALLOWS("its work-groups have", items, "work-items", CL_DEVICE_MAX_WORK_GROUP_SIZE);
    for (size_t axis = 0; fits && axis < local.count; axis++)
        fits = ALLOWS("its work-groups have", local.at[axis], "work-items on one axis",
                      CL_DEVICE_MAX_WORK_ITEM_SIZES, most[axis]);
    return fits;
}

bool limits_allow_launch(struct errand *errand, struct kernel *kernel)
{
    struct binding *binding = kernel_binding(kernel, errand->station->device);
    return allows_groups(errand) &&
           DEVICE_ALLOWS("it takes", kernel_local_memory(kernel, binding), "bytes of local memory",
                         CL_DEVICE_LOCAL_MEM_SIZE);
}

void limits_explain_refusal(struct errand *errand, const struct kernel *kernel, const char *error)
{
    size_t items = 1, most = SIZE_MAX;
    EACH_IN (size, errand->order->local)
        items *= *size;
    clGetKernelWorkGroupInfo(kernel->handle, errand->station->device, CL_KERNEL_WORK_GROUP_SIZE,
                             sizeof most, &most, NULL);
    if (ALLOWS("its work-groups have", items, "work-items", CL_KERNEL_WORK_GROUP_SIZE, most))
        errand_fail(errand, NEWS_REFUSED, "the driver gives %s", error);
}
