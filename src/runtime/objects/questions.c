#include "runtime/objects/questions.h"

#include <stdatomic.h>

enum { FIRST_NAME = CL_DEVICE_TYPE, NAMES = CL_KERNEL_GLOBAL_WORK_SIZE + 1 - FIRST_NAME };

/* The queries of cl_nv_device_attribute_query and cl_amd_device_attribute_query for how the device
 * runs work-items together. */
enum { COMPUTE_CAPABILITY_NV = 0x4000, WARP_SIZE_NV = 0x4003, WAVEFRONT_WIDTH_AMD = 0x4043 };

static atomic_bool asked[NAMES], knows_vendor;

void questions_note(cl_uint name)
{
    if (name - FIRST_NAME < NAMES)
        asked[name - FIRST_NAME] = true;
    if (name == COMPUTE_CAPABILITY_NV || name == WARP_SIZE_NV || name == WAVEFRONT_WIDTH_AMD)
        knows_vendor = true;
}

bool host_knows_vendor(void)
{
    return knows_vendor;
}

bool host_has_asked(cl_uint name)
{
    return name - FIRST_NAME < NAMES && asked[name - FIRST_NAME];
}

cl_int hook_get_kernel_work_group_info(cl_kernel kernel, cl_device_id device,
                                       cl_kernel_work_group_info name, size_t size, void *value,
                                       size_t *size_ret)
{
    questions_note(name);
    return next.clGetKernelWorkGroupInfo(kernel, device, name, size, value, size_ret);
}
