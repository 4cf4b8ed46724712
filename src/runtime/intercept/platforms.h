/* One process can hold several loaders, as when PyOpenCL bundles its own beside the system's. Each
 * has its own list of platforms and its own default among them, and may refuse a context on
 * another. So the calls that depend on the list go to the caller's own loader. Any other call finds
 * its driver by its object, through the loader behind `next`. */
#ifndef CLASSERT_RUNTIME_INTERCEPT_PLATFORMS_H
#define CLASSERT_RUNTIME_INTERCEPT_PLATFORMS_H

#include "runtime/driver.h"

#include <string.h>

/* For a literal name, the compiler works these out. */
#define LISTS_PLATFORMS(name)                                                   \
    (!strcmp(name, "clGetPlatformIDs") || !strcmp(name, "clGetPlatformInfo") || \
     !strcmp(name, "clGetDeviceIDs"))
#define MAKES_CONTEXT(name) \
    (!strcmp(name, "clCreateContext") || !strcmp(name, "clCreateContextFromType"))

/* For one of those, exported by us and called at `caller`: the function to call at once, or NULL if
 * the caller's loader is the one behind `next`. */
void *platforms_entrance(const char *name, const void *caller);

/* Our layer for a further loader, which has `target` below it. */
const cl_icd_dispatch *platforms_layer(const cl_icd_dispatch *target);

#endif
