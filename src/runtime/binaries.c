#include "runtime/binaries.h"

#include "base/text.h"
#include "runtime/cache.h"
#include "runtime/instrumenter.h"
#include "runtime/process.h"
#include "runtime/programs.h"

#include <stdlib.h>
#include <string.h>
#include <utlist.h>

/* Named for the form of its entries. */
static const char shelf[] = "binary1";

cl_int hook_get_device_info(cl_device_id device, cl_device_info name, size_t size, void *value,
                            size_t *size_ret)
{
    size_t length;
    if (name != CL_DRIVER_VERSION || next.clGetDeviceInfo(device, name, 0, NULL, &length))
        return next.clGetDeviceInfo(device, name, size, value, size_ret);
    char *version = device_text(device, name);
    char *marked = version ? text_format("%s+classert", version) : NULL;
    cl_int status = answer_text(marked, size, value, size_ret);
    /* A buffer that has room only for the driver's own answer gets that. */
    if (status)
        status = next.clGetDeviceInfo(device, name, size, value, size_ret);
    free(version);
    free(marked);
    return status;
}

static void remember(const struct program *program, cl_device_id device, const void *binary,
                     size_t size)
{
    static const char *const kept[] = {"unit", "twin_options", "separate", "error"};
    json_t *units = json_array();
    const struct twin *twin;
    LL_FOREACH (program->twins, twin) {
        if (twin->device != device)
            continue;
        json_t *unit = json_pack("{ss*}", "link_options", twin->link_options);
        for (size_t i = 0; i < sizeof kept / sizeof *kept; i++)
            json_object_set(unit, kept[i], json_object_get(twin->answer, kept[i]));
        json_array_append_new(units, unit);
    }
    if (json_array_size(units))
        cache_put(shelf, binary, size, units);
    json_decref(units);
}

cl_int hook_get_program_info(cl_program handle, cl_program_info name, size_t size, void *value,
                             size_t *size_ret)
{
    cl_int status = next.clGetProgramInfo(handle, name, size, value, size_ret);
    const struct program *program =
        !status && value && name == CL_PROGRAM_BINARIES ? program_find(handle) : NULL;
    if (!program || program->outdated)
        return status;
    unsigned char **binaries = value;
    cl_uint count;
    cl_device_id *devices = program_devices(handle, &count);
    size_t *sizes = calloc(count + 1, sizeof *sizes);
    if (sizes &&
        !next.clGetProgramInfo(handle, CL_PROGRAM_BINARY_SIZES, count * sizeof *sizes, sizes, NULL))
        for (cl_uint i = 0; i < count && i < size / sizeof *binaries; i++)
            if (binaries[i] && sizes[i])
                remember(program, devices[i], binaries[i], sizes[i]);
    free(sizes);
    free(devices);
    return status;
}

cl_program hook_create_program_with_binary(cl_context context, cl_uint count,
                                           const cl_device_id *devices, const size_t *lengths,
                                           const unsigned char **binaries, cl_int *statuses,
                                           cl_int *status)
{
    cl_program handle = next.clCreateProgramWithBinary(context, count, devices, lengths, binaries,
                                                       statuses, status);
    struct program *program =
        program_add(handle, context,
                    "it was made from a binary whose source is unknown; if the host caches its "
                    "binaries, empty that cache");
    for (cl_uint i = 0; program && i < count; i++) {
        json_t *units = cache_get(shelf, binaries[i], lengths[i]), *unit;
        size_t at;
        json_array_foreach (units, at, unit) {
            struct job job = {.context = context,
                              .device = devices[i],
                              .checks = options.checks,
                              .separate = table_flag(unit, "separate")};
            job_restart(&job, unit);
            program_add_twin(program, devices[i], job_finish(&job),
                             json_string_value(json_object_get(unit, "link_options")));
        }
        json_decref(units);
    }
    return handle;
}
