/* A host that asks for a program's binary gets the ordinary one, and the cache remembers what that
 * was made from. So the program is still checked when a later run loads the binary. */
#ifndef CLASSERT_RUNTIME_PREPARE_BINARIES_H
#define CLASSERT_RUNTIME_PREPARE_BINARIES_H

#include "runtime/driver.h"

cl_int hook_get_program_info(cl_program handle, cl_program_info name, size_t size, void *value,
                             size_t *size_ret);
cl_program hook_create_program_with_binary(cl_context context, cl_uint count,
                                           const cl_device_id *devices, const size_t *lengths,
                                           const unsigned char **binaries, cl_int *statuses,
                                           cl_int *status);

#endif
