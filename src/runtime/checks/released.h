/* Objects that are used or released after their last release. Unlike the checks in checks.h, these
 * come before the driver's call, and keep it from being made: it would work on freed memory. */
#ifndef CLASSERT_RUNTIME_CHECKS_RELEASED_H
#define CLASSERT_RUNTIME_CHECKS_RELEASED_H

#include "runtime/objects/lives.h"
#include "runtime/prepare/kernels.h"

/* Each returns the error for the host's call, or CL_SUCCESS if the call is to be made. */

/* `call` was given an object whose life is over. */
cl_int released_refuse(const char *call, bool releases, const struct life_facts *facts);

/* For clSetKernelArg. */
cl_int released_refuse_argument(struct kernel *kernel, cl_uint index, size_t size,
                                const void *value);

/* A kernel does not keep its arguments alive. */
cl_int released_refuse_launch(struct kernel *kernel, const char *call);

/* For a call that frees SVM, and for one that makes a pointer a kernel's argument. */
cl_int released_refuse_free(const char *call, void *pointer);
cl_int released_refuse_pointer(struct kernel *kernel, cl_uint index, const char *call,
                               const void *pointer);

#endif
