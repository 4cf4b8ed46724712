/* A layer that stands in for a vendor's compiler. It notes each twin's options in the file
 * twin-options, and hides those from the driver that only AMD's knows. It cannot build a twin that
 * has the text of $CANNOT_BUILD in it, nor launch one that has the text of $CANNOT_LAUNCH. */
#include "../hosts/layer.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static cl_icd_dispatch next, layer;
static cl_program twin, unbuildable, unlaunchable;

static bool has_text_of(const char *source, const char *variable)
{
    const char *text = getenv(variable);
    return text && strstr(source, text);
}

static cl_program create_program(cl_context context, cl_uint count, const char **strings,
                                 const size_t *lengths, cl_int *status)
{
    cl_program program = next.clCreateProgramWithSource(context, count, strings, lengths, status);
    twin = strstr(*strings, "classert_context") ? program : NULL;
    unbuildable = has_text_of(*strings, "CANNOT_BUILD") ? twin : NULL;
    if (has_text_of(*strings, "CANNOT_LAUNCH"))
        unlaunchable = twin;
    return program;
}

static cl_int build(cl_program program, cl_uint count, const cl_device_id *devices,
                    const char *options, void(CL_CALLBACK *notify)(cl_program, void *), void *data)
{
    FILE *notes = program == twin ? fopen("twin-options", "a") : NULL;
    if (notes) {
        fprintf(notes, "%s\n", options);
        fclose(notes);
    }
    if (program == unbuildable)
        return CL_BUILD_PROGRAM_FAILURE;
    char *known = strdup(options ? options : "");
    for (char *at = known; at && (at = strstr(at, "-W"));)
        memset(at, ' ', strcspn(at, " "));
    cl_int status = next.clBuildProgram(program, count, devices, known, notify, data);
    free(known);
    return status;
}

static cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                     const size_t *offset, const size_t *global, const size_t *local, cl_uint waits,
                     const cl_event *wait_list, cl_event *event)
{
    cl_program program = NULL;
    next.clGetKernelInfo(kernel, CL_KERNEL_PROGRAM, sizeof(cl_program), &program, NULL);
    return program == unlaunchable
               ? CL_OUT_OF_RESOURCES
               : next.clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local,
                                             waits, wait_list, event);
}

cl_int clInitLayer(cl_uint count, const cl_icd_dispatch *target, cl_uint *count_ret,
                   const cl_icd_dispatch **table)
{
    *count_ret = layer_copy(&next, target, count);
    layer = next;
    layer.clCreateProgramWithSource = create_program;
    layer.clBuildProgram = build;
    layer.clEnqueueNDRangeKernel = launch;
    *table = &layer;
    return CL_SUCCESS;
}
