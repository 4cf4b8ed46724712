#include "runtime/reference/worker/station.h"

#include "base/text.h"
#include "classert.h"
#include "runtime/driver.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

bool errand_fail(struct errand *errand, enum news news, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *words = pool_adopt(&errand->pool, text_vformat(format, arguments));
    va_end(arguments);
    errand->reply.news = words ? news : NEWS_CANNOT;
    errand->reply.words = words ? words : NO_MEMORY;
    return false;
}

static bool is_wanted(struct errand *errand, cl_device_id device, const char *place)
{
    const struct launch_order *order = errand->order;
    const char *platform = pool_adopt(&errand->pool, device_platform_title(device));
    const char *name = pool_adopt(&errand->pool, device_text(device, CL_DEVICE_NAME));
    cl_device_id chosen = NULL;
    if (!platform || !name)
        return false;
    const bool is_same_platform = !strcmp(platform, order->platform);
    if (!order->choice ? !is_same_platform || strcmp(name, order->device) != 0
        : !strcmp(order->choice, "other")
            ? is_same_platform
            : classert_choose_device(order->choice, &chosen) || chosen != device)
        return false;
    return (errand->station->title = text_format("%s (%s)", place, name));
}

static cl_device_id find_device(struct errand *errand)
{
    cl_uint platforms = 0;
    clGetPlatformIDs(0, NULL, &platforms);
    for (cl_uint platform = 0; platform < platforms; platform++)
        for (cl_uint index = 0;; index++) {
            char place[32];
            cl_device_id device;
            snprintf(place, sizeof place, "%u:%u", platform, index);
            if (classert_choose_device(place, &device))
                break;
            if (is_wanted(errand, device, place))
                return device;
        }
    return NULL;
}

bool station_open(struct errand *errand)
{
    struct station *station = errand->station;
    const char *choice = errand->order->choice;
    cl_int status = CL_SUCCESS;
    if (!station->device && !(station->device = find_device(errand)))
        return errand_fail(errand, NEWS_NO_DEVICE, "%s",
                           !choice ? "the system's loader does not list this device"
                           : !strcmp(choice, "other") ? "no other platform has a device"
                                                      : "there is no such device");
    errand->reply.device = station->title;
    if (!station->context)
        station->context = clCreateContext(NULL, 1, &station->device, NULL, NULL, &status);
    if (!status && !station->queue)
        station->queue = clCreateCommandQueue(station->context, station->device, 0, &status);
    return !status || errand_fail(errand, NEWS_NO_DEVICE, "the device cannot be used: %s",
                                  classert_error_name(status));
}

/* Releases the program if the step has failed. */
static cl_program after_step(struct errand *errand, cl_program program, cl_int status)
{
    if (!status)
        return program;
    size_t size = 0;
    cl_device_id device = errand->station->device;
    if (program)
        clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *log = pool_new(&errand->pool, size + 1);
    if (program && log)
        clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, size, log, NULL);
    if (program)
        clReleaseProgram(program);
    if (log && (status == CL_BUILD_PROGRAM_FAILURE || status == CL_COMPILE_PROGRAM_FAILURE ||
                status == CL_LINK_PROGRAM_FAILURE))
        errand_fail(errand, NEWS_NO_BUILD, "%s", *log ? log : classert_error_name(status));
    else
        errand_fail(errand, NEWS_CANNOT, "its build fails there with %s",
                    classert_error_name(status));
    return NULL;
}

static cl_program with_source(const struct errand *errand, const char *source, cl_int *status)
{
    return clCreateProgramWithSource(errand->station->context, 1, &source, NULL, status);
}

static cl_program build_unit(struct errand *errand, const struct unit_order *unit)
{
    const cl_uint count = (cl_uint)unit->headers.count;
    cl_program headers[count + 1];
    const char *names[count + 1];
    cl_int status;
    cl_program program = with_source(errand, unit->source, &status);
    for (cl_uint i = 0; i < count; i++) {
        headers[i] = with_source(errand, unit->headers.at[i].text, NULL);
        names[i] = unit->headers.at[i].name;
    }
    if (program && errand->order->program.link_options)
        status = clCompileProgram(program, 0, NULL, unit->options, count, count ? headers : NULL,
                                  count ? names : NULL, NULL, NULL);
    else if (program)
        status = clBuildProgram(program, 0, NULL, unit->options, NULL, NULL);
    for (cl_uint i = 0; i < count; i++)
        clReleaseProgram(headers[i]);
    return after_step(errand, program, status);
}

static cl_program build(struct errand *errand)
{
    const struct program_order *order = &errand->order->program;
    if (!order->link_options)
        return build_unit(errand, order->units.at);
    cl_program units[order->units.count], program = NULL;
    cl_uint made = 0;
    while (made < order->units.count && (units[made] = build_unit(errand, &order->units.at[made])))
        made++;
    if (made == order->units.count) {
        cl_int status;
        program = clLinkProgram(errand->station->context, 0, NULL, order->link_options, made, units,
                                NULL, NULL, &status);
        program = after_step(errand, program, status);
    }
    while (made)
        clReleaseProgram(units[--made]);
    return program;
}

cl_program station_program(struct errand *errand)
{
    const struct program_order *order = &errand->order->program;
    struct set *known = set_add(&errand->station->programs, order->key);
    if (known && known->pointer)
        return known->pointer;
    if (!known || !order->units.count)
        errand_fail(errand, NEWS_CANNOT, NO_MEMORY);
    else if (chdir(order->folder))
        errand_fail(errand, NEWS_CANNOT, "the working folder is gone");
    else
        return known->pointer = build(errand);
    return NULL;
}
