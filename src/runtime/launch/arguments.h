/* Kernel arguments: keeping them, and handing them on to a twin. */
#ifndef CLASSERT_RUNTIME_LAUNCH_ARGUMENTS_H
#define CLASSERT_RUNTIME_LAUNCH_ARGUMENTS_H

#include "runtime/prepare/kernels.h"

cl_int hook_set_kernel_arg(cl_kernel handle, cl_uint index, size_t size, const void *value);
cl_int hook_set_kernel_arg_svm_pointer(cl_kernel handle, cl_uint index, const void *pointer);
cl_int hook_set_kernel_exec_info(cl_kernel handle, cl_kernel_exec_info name, size_t size,
                                 const void *value);

/* Sets an argument with a function such as a vendor's, by which the twin will get it too. */
cl_int argument_set_pointer(const char *call, pointer_setter *setter, cl_kernel handle,
                            cl_uint index, const void *pointer);

/* The rest need the kernel's lock. */

/* Sets the two arguments of ASSERT_PARAMS to NULL, if the host has left them to us. */
void arguments_supply_assert_params(struct kernel *kernel);

/* Gives the kernel another array of arguments, and returns the one that it had. The driver's own
 * kernel is not told. */
struct argument *arguments_swap(struct kernel *kernel, struct argument *others);

/* Gives the instance whatever was set since it last ran. */
cl_int arguments_pass(const struct kernel *kernel, struct instance *instance);

#endif
