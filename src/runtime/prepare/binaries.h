/* Hosts that cache binaries. A suffix on the driver's version makes such a host build from source
 * once more. It then gets the ordinary binary, and the cache remembers what that was made from. */
#ifndef CLASSERT_RUNTIME_PREPARE_BINARIES_H
#define CLASSERT_RUNTIME_PREPARE_BINARIES_H

#include "runtime/driver.h"

cl_int hook_get_device_info(cl_device_id device, cl_device_info name, size_t size, void *value,
                            size_t *size_ret);
cl_int hook_get_program_info(cl_program handle, cl_program_info name, size_t size, void *value,
                             size_t *size_ret);
cl_program hook_create_program_with_binary(cl_context context, cl_uint count,
                                           const cl_device_id *devices, const size_t *lengths,
                                           const unsigned char **binaries, cl_int *statuses,
                                           cl_int *status);

#endif
