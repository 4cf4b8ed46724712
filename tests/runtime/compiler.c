/* A layer that stands in for a vendor's compiler. It notes each twin's options in the file
 * twin-options, and hides those from the driver that only AMD's knows. While the file "busy"
 * exists, a twin's build goes on, and while "busy-launch" does, no launch is said to be running. */
#include "../hosts/layer.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static cl_icd_dispatch next, layer;
static cl_program twin;

static cl_program create_program(cl_context context, cl_uint count, const char **strings,
                                 const size_t *lengths, cl_int *status)
{
    cl_program program = next.clCreateProgramWithSource(context, count, strings, lengths, status);
    twin = strstr(*strings, "classert_context") ? program : NULL;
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
    while (program == twin && !access("busy", F_OK))
        usleep(10000);
    char *known = strdup(options ? options : "");
    for (char *at = known; at && (at = strstr(at, "-W"));)
        memset(at, ' ', strcspn(at, " "));
    cl_int status = next.clBuildProgram(program, count, devices, known, notify, data);
    free(known);
    return status;
}

static cl_int set_callback(cl_event event, cl_int state,
                           void(CL_CALLBACK *notify)(cl_event, cl_int, void *), void *data)
{
    while (state == CL_RUNNING && !access("busy-launch", F_OK))
        usleep(10000);
    return next.clSetEventCallback(event, state, notify, data);
}

cl_int clInitLayer(cl_uint count, const cl_icd_dispatch *target, cl_uint *count_ret,
                   const cl_icd_dispatch **table)
{
    *count_ret = layer_copy(&next, target, count);
    layer = next;
    layer.clCreateProgramWithSource = create_program;
    layer.clBuildProgram = build;
    layer.clSetEventCallback = set_callback;
    *table = &layer;
    return CL_SUCCESS;
}
