/* The api kind, for kernel arguments that are wrong on any device. */
#ifndef CLASSERT_RUNTIME_MISUSE_H
#define CLASSERT_RUNTIME_MISUSE_H

#include "runtime/kernels.h"

/* Looks at one call of clSetKernelArg, which returned `status`. Returns whether it was reported. */
bool misuse_check_argument(const struct kernel *kernel, cl_uint index, size_t size,
                           const void *value, cl_int status);

/* Names the arguments that a launch lacks. */
void misuse_report_unset(const struct kernel *kernel, cl_int status);

#endif
