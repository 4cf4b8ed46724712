#include "runtime/prepare/probe.h"

#include "base/lock.h"
#include "base/set.h"
#include "base/text.h"
#include "generated/probe.h"
#include "runtime/prepare/cache.h"
#include "runtime/quirks.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { TEXT_ROOM = 65536, MOST_REMEMBERED = 20000 };

/* Releases share the cache, so this name changes with the form of its entries. */
static const char category[] = "macros2";

/* The macros that this process has probed, by identity, for when the cache cannot be written. */
PROCESS_LOCK(lock);
static struct set *remembered;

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
    for (char **variable = environ; variable && *variable; variable++)
        if (quirk_adds_build_options(*variable))
            whole &= fprintf(out, "%s\n", *variable) > 0;
    return text_close(out, &identity, whole);
}

macro_array *probe_known(const char *identity)
{
    pthread_mutex_lock(&lock);
    const struct set *entry = set_find(remembered, identity);
    macro_array *known = entry ? schema_hold(entry->pointer) : NULL;
    pthread_mutex_unlock(&lock);
    return known ? known : cache_get(category, identity, strlen(identity), &macro_array_schema);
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

/* The marks around the answer in a label. The source has each in two pieces, so that it is not
 * taken for the answer where a binary includes it. */
#define MARK "classert_probe_"
static const char begin_mark[] = MARK "begins\n", end_mark[] = MARK "ends";

static char *write_source(text_array names, bool by_label)
{
    char *source;
    size_t size;
    FILE *out = open_memstream(&source, &size);
    if (!out)
        return NULL;
    /* quirks.h: NAMED VARARGS */
    bool whole = fputs("#define CLASSERT_QUOTE(text...) #text\n"
                       "#define CLASSERT_TEXT(text...) CLASSERT_QUOTE(text)\n",
                       out) >= 0;
    EACH_IN (name, names)
        whole &= put_if_defined(out, *name, "#define CLASSERT_ANY_DEFINED");
    whole &= fputs(by_label ? "#define CLASSERT_BY_LABEL\n"
                              "void classert_text(void) __asm__(\"" MARK "\" \"begins\\n\"\n"
                            : "__constant char classert_text[] = \"\"\n",
                   out) >= 0;
    EACH_IN (name, names)
        whole &= put_if_defined(out, *name, NULL);
    whole &= fprintf(out, "%s;\n%s", by_label ? "\"" MARK "\" \"ends\")" : "", device_probe) > 0;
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

/* The binary of a program that has one device, to free; or NULL. */
static char *binary_of(cl_program program, size_t *size)
{
    char *binary = NULL;
    if (!next.clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof *size, size, NULL) &&
        *size && (binary = malloc(*size)) &&
        !next.clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL))
        return binary;
    free(binary);
    return NULL;
}

/* quirks.h: QUIRK_QUICK_COMPILE. Returns false if this way gives no answer. */
static bool read_label(cl_context context, cl_device_id device, const char *options,
                       text_array names, char *text)
{
    char *source = write_source(names, true), *binary = NULL;
    size_t size = 0;
    cl_program program =
        source ? next.clCreateProgramWithSource(context, 1, (const char **)&source, NULL, NULL)
               : NULL;
    if (program && !next.clCompileProgram(program, 1, &device, options, 0, NULL, NULL, NULL, NULL))
        binary = binary_of(program, &size);
    if (program)
        next.clReleaseProgram(program);
    const char *begin = binary ? memmem(binary, size, begin_mark, strlen(begin_mark)) : NULL;
    begin = begin ? begin + strlen(begin_mark) : NULL;
    const char *end =
        begin ? memmem(begin, (size_t)(binary + size - begin), end_mark, strlen(end_mark)) : NULL;
    bool found = end && end - begin < TEXT_ROOM && !memchr(begin, 0, (size_t)(end - begin));
    if (found)
        memcpy(text, begin, (size_t)(end - begin));
    free(binary);
    free(source);
    return found;
}

static cl_int ask(cl_context context, cl_device_id device, const char *options, text_array names,
                  char *text)
{
    if (next.clCompileProgram && device_has_quirk(device, QUIRK_QUICK_COMPILE) &&
        read_label(context, device, options, names, text))
        return CL_SUCCESS;
    char *source = write_source(names, false);
    cl_int status =
        source ? run_source(context, device, options, source, text) : CL_OUT_OF_HOST_MEMORY;
    free(source);
    return status;
}

/* `text` has a line NAME=VALUE for each of the names that the device defines, in their order. */
static macro_array *with_probed(const macro_array *known, text_array names, char *text)
{
    size_t before = known ? known->count : 0;
    macro_array all = {calloc(before + names.count, sizeof *all.at), before};
    if (!all.at)
        return NULL;
    for (size_t i = 0; i < before; i++)
        all.at[i] = known->at[i];
    EACH_IN (name, names) {
        size_t length = strlen(*name);
        bool defined = text && !strncmp(text, *name, length) && text[length] == '=';
        all.at[all.count++] =
            (struct device_macro){*name, defined ? strsep(&text, "\n") + length + 1 : NULL};
    }
    /* The round trip makes a copy that owns its strings. */
    char *json = schema_write(&macro_array_schema, &all);
    macro_array *copy = json ? schema_read(&macro_array_schema, json, strlen(json)) : NULL;
    free(json);
    free(all.at);
    return copy;
}

/* A list that has grown too long is forgotten, and starts again with the next program. */
static void remember(const char *identity, macro_array *known)
{
    known = known->count < MOST_REMEMBERED ? known : NULL;
    cache_put(category, identity, strlen(identity), &macro_array_schema,
              known ? known : &(macro_array){0});
    pthread_mutex_lock(&lock);
    struct set *entry = set_add(&remembered, identity);
    if (entry) {
        schema_drop(entry->pointer);
        entry->pointer = schema_hold(known);
    }
    pthread_mutex_unlock(&lock);
}

cl_int probe_macros(cl_context context, cl_device_id device, const char *options,
                    const char *identity, text_array names, macro_array **known)
{
    char *text = calloc(TEXT_ROOM, 1);
    cl_int status = text ? ask(context, device, options, names, text) : CL_OUT_OF_HOST_MEMORY;
    macro_array *longer = status ? NULL : with_probed(*known, names, text);
    free(text);
    if (!longer)
        return status ? status : CL_OUT_OF_HOST_MEMORY;
    schema_drop(*known);
    *known = longer;
    remember(identity, longer);
    return CL_SUCCESS;
}
