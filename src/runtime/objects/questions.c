#include "runtime/objects/questions.h"

#include <stdatomic.h>

enum { FIRST_NAME = CL_DEVICE_TYPE, NAMES = CL_KERNEL_GLOBAL_WORK_SIZE + 1 - FIRST_NAME };

static atomic_bool asked[NAMES];

void questions_note(cl_uint name)
{
    if (name - FIRST_NAME < NAMES)
        asked[name - FIRST_NAME] = true;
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
