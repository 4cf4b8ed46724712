/* Building, compiling and linking. The driver does the host's own; the instrumenter runs beside. */
#ifndef CLASSERT_RUNTIME_PREPARE_BUILDS_H
#define CLASSERT_RUNTIME_PREPARE_BUILDS_H

#include "runtime/driver.h"

typedef void CL_CALLBACK build_callback(cl_program program, void *data);

cl_int hook_build_program(cl_program handle, cl_uint count, const cl_device_id *devices,
                          const char *flags, build_callback *notify, void *data);
cl_int hook_compile_program(cl_program handle, cl_uint count, const cl_device_id *devices,
                            const char *flags, cl_uint header_count, const cl_program *headers,
                            const char **names, build_callback *notify, void *data);
cl_program hook_link_program(cl_context context, cl_uint count, const cl_device_id *devices,
                             const char *flags, cl_uint input_count, const cl_program *inputs,
                             build_callback *notify, void *data, cl_int *status);
cl_int hook_get_program_build_info(cl_program handle, cl_device_id device,
                                   cl_program_build_info name, size_t size, void *value,
                                   size_t *size_ret);

#endif
