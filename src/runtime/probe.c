#include "runtime/probe.h"

#include "base/text.h"
#include "generated/probe.h"
#include "runtime/cache.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { TEXT_ROOM = 65536, MOST_REMEMBERED = 20000 };

/* By identity, for when the cache on disk cannot be written. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static json_t *remembered;

char *probe_identity(cl_device_id device, const char *options)
{
    static const cl_device_info facts[] = {CL_DEVICE_NAME,    CL_DEVICE_VENDOR,
                                           CL_DEVICE_VERSION, CL_DEVICE_OPENCL_C_VERSION,
                                           CL_DRIVER_VERSION, CL_DEVICE_EXTENSIONS};
    char *identity, platform_version[512] = "";
    size_t size;
    FILE *out = open_memstream(&identity, &size);
    if (!out)
        return NULL;
    bool whole = true;
    for (size_t i = 0; i < sizeof facts / sizeof *facts; i++) {
        char *fact = device_text(device, facts[i]);
        whole &= fact && fprintf(out, "%s\n", fact) > 0;
        free(fact);
    }
    next.clGetPlatformInfo(device_platform(device), CL_PLATFORM_VERSION,
                           sizeof platform_version - 1, platform_version, NULL);
    whole &= fprintf(out, "%s\n%s\n%s\n", PACKAGE_VERSION, platform_version, options) > 0;
    /* Drivers take more options from variables such as POCL_EXTRA_BUILD_FLAGS. */
    for (char **variable = environ; variable && *variable; variable++)
        if (strstr(*variable, "_BUILD_FLAGS=") || strstr(*variable, "_BUILD_OPTIONS"))
            whole &= fprintf(out, "%s\n", *variable) > 0;
    return text_close(out, &identity, whole);
}

json_t *probe_known(const char *identity)
{
    pthread_mutex_lock(&lock);
    json_t *known = json_copy(json_object_get(remembered, identity));
    pthread_mutex_unlock(&lock);
    known = known ? known : cache_get("macros", identity, strlen(identity));
    return known ? known : json_object();
}

/* NAME(argument) is a question to the compiler, such as __has_builtin(x). */
static bool put_if_defined(FILE *out, const char *name, const char *line)
{
    int length = (int)strcspn(name, "(");
    return fprintf(out, "#ifdef %.*s\n#if %s\n", length, name, name[length] ? name : "1") > 0 &&
           (line ? fputs(line, out)
                 : fprintf(out, "\"%s=\" CLASSERT_TEXT(%s) \"\\n\"", name,
                           name[length] ? "1" : name)) >= 0 &&
           fputs("\n#endif\n#endif\n", out) >= 0;
}

static char *write_source(const json_t *names)
{
    char *source;
    size_t size, count = json_array_size(names);
    FILE *out = open_memstream(&source, &size);
    if (!out)
        return NULL;
    /* NVIDIA refuses unnamed variable arguments in OpenCL C 1.1. */
    bool whole = fputs("#define CLASSERT_QUOTE(text...) #text\n"
                       "#define CLASSERT_TEXT(text...) CLASSERT_QUOTE(text)\n",
                       out) >= 0;
    for (size_t i = 0; i < count; i++)
        whole &= put_if_defined(out, json_string_value(json_array_get(names, i)),
                                "#define CLASSERT_ANY_DEFINED");
    whole &= fputs("__constant char classert_text[] = \"\"\n", out) >= 0;
    for (size_t i = 0; i < count; i++)
        whole &= put_if_defined(out, json_string_value(json_array_get(names, i)), NULL);
    whole &= fprintf(out, ";\n%s", device_probe) > 0;
    return text_close(out, &source, whole);
}

static cl_int run_kernel(cl_context context, cl_device_id device, cl_kernel kernel, char *text)
{
    cl_int status;
    cl_uint room = TEXT_ROOM - 1;
    size_t one = 1;
    cl_command_queue queue = next.clCreateCommandQueue(context, device, 0, &status);
    if (!queue)
        return status;
    cl_mem out = next.clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, TEXT_ROOM, text, &status);
    if (!status)
        status = next.clSetKernelArg(kernel, 0, sizeof(cl_mem), &out);
    if (!status)
        status = next.clSetKernelArg(kernel, 1, sizeof room, &room);
    if (!status)
        status = next.clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &one, &one, 0, NULL, NULL);
    if (!status)
        status = next.clEnqueueReadBuffer(queue, out, CL_TRUE, 0, room, text, 0, NULL, NULL);
    next.clFinish(queue);
    if (out)
        next.clReleaseMemObject(out);
    next.clReleaseCommandQueue(queue);
    return status ? status : *text && !text[room - 1] ? CL_SUCCESS : CL_OUT_OF_RESOURCES;
}

static cl_int run_source(cl_context context, cl_device_id device, const char *options,
                         const char *source, char *text)
{
    cl_int status;
    cl_program program = next.clCreateProgramWithSource(context, 1, &source, NULL, &status);
    if (!program)
        return status;
    status = next.clBuildProgram(program, 1, &device, options, NULL, NULL);
    cl_kernel kernel = status ? NULL : next.clCreateKernel(program, "classert_probe", &status);
    if (kernel) {
        status = run_kernel(context, device, kernel, text);
        next.clReleaseKernel(kernel);
    }
    next.clReleaseProgram(program);
    return status == CL_INVALID_KERNEL_NAME ? CL_SUCCESS : status;
}

static bool learn(const json_t *names, char *text, json_t *known)
{
    bool whole = true;
    for (size_t i = 0; i < json_array_size(names); i++)
        whole &=
            !json_object_set_new(known, json_string_value(json_array_get(names, i)), json_null());
    for (char *line; (line = strsep(&text, "\n"));) {
        const char *name = strsep(&line, "=");
        if (line)
            whole &= !json_object_set_new(known, name, text_pack(line, strlen(line)));
    }
    return whole;
}

static void remember(const char *identity, json_t *known)
{
    json_t *kept = json_object_size(known) < MOST_REMEMBERED ? json_copy(known) : json_object();
    cache_put("macros", identity, strlen(identity), kept);
    pthread_mutex_lock(&lock);
    remembered = remembered ? remembered : json_object();
    json_object_set_new_nocheck(remembered, identity, kept);
    pthread_mutex_unlock(&lock);
}

cl_int probe_macros(cl_context context, cl_device_id device, const char *options,
                    const char *identity, const json_t *names, json_t *known)
{
    char *source = write_source(names), *text = calloc(TEXT_ROOM, 1);
    cl_int status =
        source && text ? run_source(context, device, options, source, text) : CL_OUT_OF_HOST_MEMORY;
    if (!status && !learn(names, text, known))
        status = CL_OUT_OF_HOST_MEMORY;
    if (!status)
        remember(identity, known);
    free(source);
    free(text);
    return status;
}
