/* What the tests' and the benchmark's OpenCL layers share. layer.c also has their clGetLayerInfo.
 */
#ifndef TESTS_HOSTS_LAYER_H
#define TESTS_HOSTS_LAYER_H

#pragma GCC visibility push(default)
#include <CL/cl_layer.h>
#pragma GCC visibility pop

/* Copies as much of the loader's table as both know, and returns how many entries that is. */
cl_uint layer_copy(cl_icd_dispatch *below, const cl_icd_dispatch *target, cl_uint count);

#endif
