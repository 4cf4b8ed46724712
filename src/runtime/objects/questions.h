/* What the host has asked of its devices. A host that has asked for a limit has probably fitted its
 * launches to it, so --compare does not blame it where another device has a lower one. */
#ifndef CLASSERT_RUNTIME_OBJECTS_QUESTIONS_H
#define CLASSERT_RUNTIME_OBJECTS_QUESTIONS_H

#include "runtime/driver.h"

/* `name` is a cl_device_info or a cl_kernel_work_group_info. */
void questions_note(cl_uint name);
bool host_has_asked(cl_uint name);

/* Whether the host has asked what only one vendor's devices tell, such as the size of a warp. */
bool host_knows_vendor(void);

cl_int hook_get_kernel_work_group_info(cl_kernel kernel, cl_device_id device,
                                       cl_kernel_work_group_info name, size_t size, void *value,
                                       size_t *size_ret);

#endif
