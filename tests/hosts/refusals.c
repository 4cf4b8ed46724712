/* A layer below classert that says on standard error when the driver refuses a build. classert may
 * then use another variant of the twin, and most drivers say nothing, so no test would notice. */
#include "layer.h"

#include <stdio.h>
#include <stdlib.h>

typedef void(CL_CALLBACK *build_callback)(cl_program program, void *data);

static cl_icd_dispatch next, layer;

static void print_log(cl_program program)
{
    cl_device_id device;
    size_t size = 0;
    if (next.clGetProgramInfo(program, CL_PROGRAM_DEVICES, sizeof(cl_device_id), &device, NULL) ||
        next.clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, 0, NULL, &size))
        return;
    char *log = calloc(size + 1, 1);
    if (log && !next.clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, size, log, NULL))
        fprintf(stderr, "%s\n", log);
    free(log);
}

static cl_int build(cl_program program, cl_uint count, const cl_device_id *devices,
                    const char *options, build_callback callback, void *data)
{
    cl_int status = next.clBuildProgram(program, count, devices, options, callback, data);
    if (status) {
        fprintf(stderr, "the driver refuses a program, with status %d\n", status);
        print_log(program);
    }
    return status;
}

cl_int clInitLayer(cl_uint count, const cl_icd_dispatch *target, cl_uint *count_ret,
                   const cl_icd_dispatch **table)
{
    *count_ret = layer_copy(&next, target, count);
    layer = next;
    layer.clBuildProgram = build;
    *table = &layer;
    return CL_SUCCESS;
}
