/* A host that runs any kernel with arguments described on the command line, so that a test is a
 * kernel and one line of shell. It builds the file once. For each launch it makes fresh arguments,
 * runs the kernel and prints what the buffers then hold. */
#include "host.h"

#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char usage[] =
    "usage: launch [--options BUILD-OPTIONS] [--repeat N] [--finish-each] [--no-line] [--dump]\n"
    "              FILE KERNEL RANGE ARG... [-- KERNEL RANGE ARG...]...\n"
    "       launch --has EXTENSION|images|svm|system-svm|generic|out-of-order|printf|\n"
    "                    work-group-functions\n"
    "       launch --name | --local-memory\n"
    "RANGE  GLOBAL[/LOCAL][+OFFSET], each as 256, 32x32 or 4x4x4\n"
    "ARG    T=V                  a scalar; T is i8 u8 i16 u16 i32 u32 i64 u64 f32 f64\n"
    "       T[N]                 a buffer whose element i is i % 97 + 1, with any of\n"
    "         :zero :iota :fill=V  other contents\n"
    "         :fresh               never written\n"
    "         :ro :wo              what kernels may do with it\n"
    "         :sub                 a sub-buffer in the middle of a larger buffer\n"
    "         :svm :svm+K          an SVM allocation, passed from element K on\n"
    "         :system              a buffer that holds only the address of such elements, from "
    "malloc\n"
    "       image[WxH]:ro|:wo    an RGBA image of floats\n"
    "       sampler:none|:clamp  with that addressing, and optionally :normalised\n"
    "       local[BYTES]\n"
    "       same=I               the buffer of argument I\n"
    "       null | unset";

struct options {
    const char *build;
    size_t repeat;
    bool finish_each, no_line, dump;
};

/* Words of the command line */

/* If *text starts with prefix, steps over it. */
static bool take(const char **text, const char *prefix)
{
    size_t length = strlen(prefix);
    if (strncmp(*text, prefix, length) != 0)
        return false;
    *text += length;
    return true;
}

static void expect(const char **text, const char *prefix)
{
    if (!take(text, prefix))
        host_die("expected \"%s\" at \"%s\"", prefix, *text);
}

static void expect_end(const char *text)
{
    if (*text)
        host_die("unexpected \"%s\"", text);
}

static size_t take_count(const char **text)
{
    char *end;
    size_t count = strtoull(*text, &end, 10);
    if (end == *text)
        host_die("expected a number at \"%s\"", *text);
    *text = end;
    return count;
}

/* 4x4x4 */
static cl_uint take_sizes(const char **text, size_t sizes[3])
{
    cl_uint dimensions = 0;
    do
        sizes[dimensions++] = take_count(text);
    while (dimensions < 3 && take(text, "x"));
    return dimensions;
}

struct range {
    cl_uint dimensions;
    size_t global[3], local[3], offset[3];
    bool has_local, has_offset;
};

static struct range parse_range(const char *text)
{
    struct range range = {.local = {1, 1, 1}};
    range.dimensions = take_sizes(&text, range.global);
    if ((range.has_local = take(&text, "/")))
        take_sizes(&text, range.local);
    if ((range.has_offset = take(&text, "+")))
        take_sizes(&text, range.offset);
    expect_end(text);
    return range;
}

/* Elements */

/* The first letter of the name tells signed, unsigned and floating point apart. */
static const struct type {
    const char *name;
    size_t size;
} types[] = {{"f32", 4}, {"f64", 8}, {"i8", 1},  {"u8", 1},  {"i16", 2},
             {"u16", 2}, {"i32", 4}, {"u32", 4}, {"i64", 8}, {"u64", 8}};
static const struct type *const channel_type = &types[0];

union element {
    uint8_t u8;
    uint16_t u16;
    uint32_t u32;
    uint64_t u64;
    float f32;
    double f64;
};

static const struct type *take_type(const char **text)
{
    for (size_t i = 0; i < sizeof types / sizeof *types; i++)
        if (take(text, types[i].name))
            return &types[i];
    host_die("unknown argument \"%s\"", *text);
}

static union element make_element(const struct type *type, uint64_t integer, double real)
{
    if (type->name[0] == 'f')
        return type->size == 4 ? (union element){.f32 = (float)real} : (union element){.f64 = real};
    switch (type->size) {
    case 1:
        return (union element){.u8 = (uint8_t)integer};
    case 2:
        return (union element){.u16 = (uint16_t)integer};
    case 4:
        return (union element){.u32 = (uint32_t)integer};
    default:
        return (union element){.u64 = integer};
    }
}

static union element take_element(const char **text, const struct type *type)
{
    char *end;
    union element element = type->name[0] == 'f' ? make_element(type, 0, strtod(*text, &end))
                                                 : make_element(type, strtoull(*text, &end, 0), 0);
    if (end == *text)
        host_die("expected a value at \"%s\"", *text);
    *text = end;
    return element;
}

static void print_element(const struct type *type, const unsigned char *bytes)
{
    union element e = {.u64 = 0};
    size_t size = type->size;
    memcpy(&e, bytes, size);
    uint64_t bits = size == 1 ? e.u8 : size == 2 ? e.u16 : size == 4 ? e.u32 : e.u64;
    uint64_t sign = UINT64_C(1) << (8 * size - 1);

    /* Enough digits that different values never print alike. */
    if (type->name[0] == 'f')
        printf(" %.*g", size == 4 ? 9 : 17, size == 4 ? e.f32 : e.f64);
    else if (type->name[0] == 'i')
        printf(" %" PRId64, (int64_t)((bits ^ sign) - sign));
    else
        printf(" %" PRIu64, bits);
}

/* Arguments */

struct argument {
    enum {
        UNSET,
        NULL_BUFFER,
        SAME,
        SCALAR,
        LOCAL,
        BUFFER,
        SUB_BUFFER,
        SVM,
        SYSTEM,
        IMAGE,
        SAMPLER
    } kind;
    enum { PATTERN, IOTA, FILL, FRESH } contents;
    const struct type *type;
    union element value; /* of a scalar, or what fills a buffer */
    size_t count;        /* of elements; of bytes for LOCAL */
    size_t same_as;
    size_t svm_skip;
    size_t region[3]; /* of an image */
    cl_mem_flags flags;
    cl_addressing_mode addressing;
    bool normalised;

    cl_sampler sampler;
    unsigned char *system;
    cl_mem memory, parent;
    unsigned char *svm;
};

static size_t size_in_bytes(const struct argument *argument)
{
    return argument->count * argument->type->size;
}

static void take_suffixes(const char **text, struct argument *argument)
{
    for (;;) {
        if (take(text, ":zero")) {
            argument->contents = FILL;
            argument->value = make_element(argument->type, 0, 0);
        } else if (take(text, ":fill=")) {
            argument->contents = FILL;
            argument->value = take_element(text, argument->type);
        } else if (take(text, ":fresh")) {
            argument->contents = FRESH;
        } else if (take(text, ":iota")) {
            argument->contents = IOTA;
        } else if (take(text, ":ro")) {
            argument->flags = CL_MEM_READ_ONLY;
        } else if (take(text, ":wo")) {
            argument->flags = CL_MEM_WRITE_ONLY;
        } else if (argument->kind == BUFFER && take(text, ":sub")) {
            argument->kind = SUB_BUFFER;
        } else if (argument->kind == BUFFER && take(text, ":system")) {
            argument->kind = SYSTEM;
        } else if (argument->kind == BUFFER && take(text, ":svm")) {
            argument->kind = SVM;
            argument->svm_skip = take(text, "+") ? take_count(text) : 0;
        } else {
            return;
        }
    }
}

static struct argument parse_argument(const char *text)
{
    struct argument argument = {.flags = CL_MEM_READ_WRITE, .region = {1, 1, 1}};
    if (take(&text, "unset")) {
        argument.kind = UNSET;
    } else if (take(&text, "null")) {
        argument.kind = NULL_BUFFER;
    } else if (take(&text, "same=")) {
        argument.kind = SAME;
        argument.same_as = take_count(&text);
    } else if (take(&text, "sampler:")) {
        argument.kind = SAMPLER;
        argument.addressing = take(&text, "none") ? CL_ADDRESS_NONE : CL_ADDRESS_CLAMP_TO_EDGE;
        take(&text, "clamp");
        argument.normalised = take(&text, ":normalised");
    } else if (take(&text, "local[")) {
        argument.kind = LOCAL;
        argument.count = take_count(&text);
        expect(&text, "]");
    } else if (take(&text, "image[")) {
        argument.kind = IMAGE;
        argument.type = channel_type;
        take_sizes(&text, argument.region);
        argument.count = 4 * argument.region[0] * argument.region[1] * argument.region[2];
        expect(&text, "]");
        take_suffixes(&text, &argument);
    } else {
        argument.type = take_type(&text);
        if (take(&text, "=")) {
            argument.kind = SCALAR;
            argument.value = take_element(&text, argument.type);
        } else {
            argument.kind = BUFFER;
            expect(&text, "[");
            argument.count = take_count(&text);
            expect(&text, "]");
            take_suffixes(&text, &argument);
        }
    }
    expect_end(text);
    return argument;
}

static void write_contents(const struct argument *argument, unsigned char *bytes)
{
    const struct type *type = argument->type;
    for (size_t i = 0; i < argument->count; i++) {
        size_t number = argument->contents == IOTA ? i : i % 97 + 1;
        union element element = argument->contents == FILL
                                    ? argument->value
                                    : make_element(type, number, (double)number);
        memcpy(bytes + i * type->size, &element, type->size);
    }
}

static void create_svm(const struct host *host, struct argument *argument)
{
    size_t size = size_in_bytes(argument);
    argument->svm = clSVMAlloc(host->context, argument->flags, size, 0);
    if (!argument->svm)
        host_die("clSVMAlloc failed");
    if (argument->contents == FRESH)
        return;
    CHECK(clEnqueueSVMMap(host->queue, CL_TRUE, CL_MAP_WRITE, argument->svm, size, 0, NULL, NULL));
    write_contents(argument, argument->svm);
    CHECK(clEnqueueSVMUnmap(host->queue, argument->svm, 0, NULL, NULL));
}

/* A buffer, an image, or a sub-buffer with memory of its parent on both sides. */
static void create_memory(const struct host *host, struct argument *argument)
{
    size_t size = size_in_bytes(argument), margin = 0;
    if (argument->kind == SUB_BUFFER) {
        cl_uint bits;
        CHECK(
            clGetDeviceInfo(host->device, CL_DEVICE_MEM_BASE_ADDR_ALIGN, sizeof bits, &bits, NULL));
        margin = bits / 8 > 4096 ? bits / 8 : 4096;
    }
    unsigned char *bytes = host_allocate(size + 2 * margin, 1);
    write_contents(argument, bytes + margin);

    cl_int error;
    cl_mem_flags flags = argument->flags | (argument->contents == FRESH ? 0 : CL_MEM_COPY_HOST_PTR);
    void *contents = argument->contents == FRESH ? NULL : bytes;
    if (argument->kind == IMAGE) {
        cl_image_format format = {CL_RGBA, CL_FLOAT};
        cl_image_desc shape = {.image_type = argument->region[2] > 1 ? CL_MEM_OBJECT_IMAGE3D
                                                                     : CL_MEM_OBJECT_IMAGE2D,
                               .image_width = argument->region[0],
                               .image_height = argument->region[1],
                               .image_depth = argument->region[2]};
        argument->memory = clCreateImage(host->context, flags, &format, &shape, contents, &error);
        host_check(error, "clCreateImage");
    } else {
        argument->memory =
            clCreateBuffer(host->context, flags, size + 2 * margin, contents, &error);
        host_check(error, "clCreateBuffer");
    }
    free(bytes);

    if (argument->kind == SUB_BUFFER) {
        cl_buffer_region region = {margin, size};
        argument->parent = argument->memory;
        argument->memory =
            clCreateSubBuffer(argument->parent, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, &error);
        host_check(error, "clCreateSubBuffer");
    }
}

/* With fine-grained system SVM, a kernel may use any of the host's addresses, unannounced. */
static void create_system(const struct host *host, struct argument *argument)
{
    cl_int error;
    argument->system = host_allocate(size_in_bytes(argument), 1);
    write_contents(argument, argument->system);
    argument->memory = clCreateBuffer(host->context, CL_MEM_COPY_HOST_PTR, sizeof argument->system,
                                      &argument->system, &error);
    host_check(error, "clCreateBuffer");
}

static void create_sampler(const struct host *host, struct argument *argument)
{
    cl_int error;
    argument->sampler = clCreateSampler(host->context, argument->normalised, argument->addressing,
                                        CL_FILTER_NEAREST, &error);
    host_check(error, "clCreateSampler");
}

static void create_argument(const struct host *host, struct argument *argument)
{
    if (argument->kind == SAMPLER)
        create_sampler(host, argument);
    else if (argument->kind == SYSTEM)
        create_system(host, argument);
    else if (argument->kind == SVM)
        create_svm(host, argument);
    else if (argument->kind == BUFFER || argument->kind == SUB_BUFFER || argument->kind == IMAGE)
        create_memory(host, argument);
}

static void release_argument(const struct host *host, struct argument *argument)
{
    if (argument->memory)
        CHECK(clReleaseMemObject(argument->memory));
    if (argument->parent)
        CHECK(clReleaseMemObject(argument->parent));
    if (argument->svm)
        clSVMFree(host->context, argument->svm);
    if (argument->sampler)
        CHECK(clReleaseSampler(argument->sampler));
    free(argument->system);
}

/* Errors are ignored, as careless hosts do, so that tests can see what becomes of them. */
static void set_argument(cl_kernel kernel, cl_uint index, const struct argument *argument)
{
    if (argument->kind == SCALAR)
        clSetKernelArg(kernel, index, argument->type->size, &argument->value);
    else if (argument->kind == SAMPLER)
        clSetKernelArg(kernel, index, sizeof(cl_sampler), &argument->sampler);
    else if (argument->kind == LOCAL)
        clSetKernelArg(kernel, index, argument->count, NULL);
    else if (argument->kind == SVM)
        clSetKernelArgSVMPointer(kernel, index,
                                 argument->svm + argument->svm_skip * argument->type->size);
    else if (argument->kind != UNSET)
        clSetKernelArg(kernel, index, sizeof(cl_mem), &argument->memory);
}

/* Results */

static unsigned char *read_contents(const struct host *host, const struct argument *argument)
{
    static const size_t origin[3];
    size_t size = size_in_bytes(argument);
    unsigned char *bytes = host_allocate(size, 1);
    if (argument->kind == SYSTEM)
        return memcpy(bytes, argument->system, size);
    cl_int error;
    /* Reading a buffer that nothing wrote would be a fault, and a map for writing counts as a
     * write. */
    if (argument->contents == FRESH && argument->kind != SVM && argument->kind != IMAGE) {
        void *view = clEnqueueMapBuffer(host->queue, argument->memory, CL_TRUE,
                                        CL_MAP_READ | CL_MAP_WRITE, 0, size, 0, NULL, NULL, &error);
        host_check(error, "map");
        CHECK(clEnqueueUnmapMemObject(host->queue, argument->memory, view, 0, NULL, NULL));
    }
    if (argument->kind == SVM)
        error = clEnqueueSVMMemcpy(host->queue, CL_TRUE, bytes, argument->svm, size, 0, NULL, NULL);
    else if (argument->kind == IMAGE)
        error = clEnqueueReadImage(host->queue, argument->memory, CL_TRUE, origin, argument->region,
                                   0, 0, bytes, 0, NULL, NULL);
    else
        error = clEnqueueReadBuffer(host->queue, argument->memory, CL_TRUE, 0, size, bytes, 0, NULL,
                                    NULL);
    host_check(error, "read");
    return bytes;
}

/* FNV-1a */
static uint64_t checksum(const unsigned char *bytes, size_t size)
{
    uint64_t hash = UINT64_C(0xcbf29ce484222325);
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ bytes[i]) * UINT64_C(0x100000001b3);
    return hash;
}

static void print_result(const struct host *host, const char *kernel, cl_uint index,
                         const struct argument *argument, bool dump)
{
    unsigned char *bytes = read_contents(host, argument);
    if (dump) {
        printf("%s %u:", kernel, index);
        for (size_t i = 0; i < argument->count; i++)
            print_element(argument->type, bytes + i * argument->type->size);
        putchar('\n');
    } else {
        printf("%s %u checksum %016" PRIx64 "\n", kernel, index,
               checksum(bytes, size_in_bytes(argument)));
    }
    free(bytes);
}

/* Launches */

static void enqueue(const struct host *host, cl_kernel kernel, const struct range *range,
                    const struct options *options)
{
    const size_t *offset = range->has_offset ? range->offset : NULL;
    const size_t *local = range->has_local ? range->local : NULL;
    for (size_t i = 1; i <= options->repeat; i++) {
        cl_int error = clEnqueueNDRangeKernel(host->queue, kernel, range->dimensions, offset,
                                              range->global, local, 0, NULL, NULL);
        if (error == CL_SUCCESS && (options->finish_each || i == options->repeat))
            error = clFinish(host->queue);
        host_check(error, "launch");
    }
}

/* KERNEL RANGE ARG... */
static void launch(const struct host *host, cl_program program, char **words, int word_count,
                   const struct options *options)
{
    if (word_count < 2)
        host_die("%s", usage);
    const char *name = words[0];
    struct range range = parse_range(words[1]);
    cl_uint count = (cl_uint)word_count - 2;
    struct argument *arguments = host_allocate(count, sizeof *arguments);
    cl_int error;
    cl_kernel kernel = clCreateKernel(program, name, &error);
    host_check(error, "clCreateKernel");

    for (cl_uint i = 0; i < count; i++) {
        arguments[i] = parse_argument(words[2 + i]);
        create_argument(host, &arguments[i]);
    }
    for (cl_uint i = 0; i < count; i++) {
        size_t source = arguments[i].kind == SAME ? arguments[i].same_as : i;
        if (source >= count)
            host_die("there is no argument %zu", source);
        set_argument(kernel, i, &arguments[source]);
    }
    enqueue(host, kernel, &range, options);
    for (cl_uint i = 0; i < count; i++) {
        if (arguments[i].memory || arguments[i].svm)
            print_result(host, name, i, &arguments[i], options->dump);
        release_argument(host, &arguments[i]);
    }
    /* If a later launch kills the process, the output tells which one it was. */
    fflush(stdout);
    CHECK(clReleaseKernel(kernel));
    free(arguments);
}

/* Returns source behind `#line 1 "PATH"`. */
static char *with_line_directive(const char *path, const char *source)
{
    /* A byte-order mark is only allowed at the very start. */
    const char *mark = take(&source, "\xef\xbb\xbf") ? "\xef\xbb\xbf" : "";
    char *text = host_allocate(4 * strlen(path) + strlen(source) + 32, 1);
    char *end = text + sprintf(text, "%s#line 1 \"", mark);
    for (const unsigned char *c = (const unsigned char *)path; *c; c++) {
        /* Intel's compiler would end the path at an escaped quote. */
        if (*c < ' ' || *c > '~' || *c == '"')
            end += sprintf(end, "\\%03o", *c);
        else /* two question marks could start a trigraph */
            end += sprintf(end, "%s%c", strchr("\\?", *c) ? "\\" : "", *c);
    }
    sprintf(end, "\"\n%s", source);
    return text;
}

static cl_program build_file(const struct host *host, const char *path,
                             const struct options *options)
{
    char *source = host_read_file(path);
    char *named = options->no_line ? NULL : with_line_directive(path, source);
    cl_program program = host_build(host, named ? named : source, options->build);
    free(named);
    free(source);
    return program;
}

/* Questions about the device */

static char *device_text(cl_device_id device, cl_device_info query)
{
    size_t size;
    CHECK(clGetDeviceInfo(device, query, 0, NULL, &size));
    char *text = host_allocate(size + 1, 1);
    CHECK(clGetDeviceInfo(device, query, size, text, NULL));
    return text;
}

/* A device that is too old to know the query lacks the feature, so errors count as no. */
static bool has_flag(cl_device_id device, cl_device_info query)
{
    cl_bool flag;
    return clGetDeviceInfo(device, query, sizeof flag, &flag, NULL) == CL_SUCCESS && flag;
}

static bool has_bit(cl_device_id device, cl_device_info query, cl_bitfield bit)
{
    cl_bitfield bits;
    return clGetDeviceInfo(device, query, sizeof bits, &bits, NULL) == CL_SUCCESS && (bits & bit);
}

/* 12 for OpenCL 1.2 */
static int version_of(cl_device_id device)
{
    int major = 0, minor = 0;
    char *text = device_text(device, CL_DEVICE_VERSION);
    int fields = sscanf(text, "OpenCL %d.%d", &major, &minor);
    free(text);
    return fields == 2 ? 10 * major + minor : 0;
}

static bool has_extension(cl_device_id device, const char *name)
{
    char *list = device_text(device, CL_DEVICE_EXTENSIONS);
    bool found = false;
    for (char *word = strtok(list, " "); word && !found; word = strtok(NULL, " "))
        found = strcmp(word, name) == 0;
    free(list);
    return found;
}

static bool has_feature(cl_device_id device, const char *feature)
{
    int version = version_of(device);
    if (strcmp(feature, "images") == 0)
        return has_flag(device, CL_DEVICE_IMAGE_SUPPORT);
    if (strcmp(feature, "svm") == 0)
        return version >= 20 &&
               has_bit(device, CL_DEVICE_SVM_CAPABILITIES, CL_DEVICE_SVM_COARSE_GRAIN_BUFFER);
    if (strcmp(feature, "system-svm") == 0)
        return version >= 20 &&
               has_bit(device, CL_DEVICE_SVM_CAPABILITIES, CL_DEVICE_SVM_FINE_GRAIN_SYSTEM);
    if (strcmp(feature, "generic") == 0) /* required by 2.x, optional since */
        return version >= 30 ? has_flag(device, CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT)
                             : version >= 20;
    if (strcmp(feature, "work-group-functions") == 0)
        return version >= 30 && has_flag(device, CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT);
    if (strcmp(feature, "out-of-order") == 0)
        return has_bit(device, CL_DEVICE_QUEUE_ON_HOST_PROPERTIES,
                       CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    if (strcmp(feature, "printf") == 0)
        return version >= 12;
    if (strncmp(feature, "cl", 2) != 0)
        host_die("unknown feature \"%s\"", feature);
    return has_extension(device, feature);
}

/* Returns the index of the first word that is no option. */
static int parse_options(int argc, char **argv, struct options *options)
{
    int i = 1;
    for (; i + 1 < argc && strncmp(argv[i], "--", 2) == 0; i++) {
        if (strcmp(argv[i], "--options") == 0) {
            options->build = argv[++i];
        } else if (strcmp(argv[i], "--repeat") == 0) {
            const char *text = argv[++i];
            options->repeat = take_count(&text);
            expect_end(text);
        } else if (strcmp(argv[i], "--finish-each") == 0) {
            options->finish_each = true;
        } else if (strcmp(argv[i], "--no-line") == 0) {
            options->no_line = true;
        } else if (strcmp(argv[i], "--dump") == 0) {
            options->dump = true;
        } else {
            host_die("%s", usage);
        }
    }
    return i;
}

static void run_file(const struct host *host, int argc, char **argv)
{
    struct options options = {.repeat = 1};
    int file = parse_options(argc, argv, &options);
    if (argc - file < 3)
        host_die("%s", usage);

    cl_program program = build_file(host, argv[file], &options);
    for (int first = file + 1, end = first; first < argc; first = ++end) {
        while (end < argc && strcmp(argv[end], "--") != 0)
            end++;
        launch(host, program, argv + first, end - first, &options);
    }
    CHECK(clReleaseProgram(program));
}

int main(int argc, char **argv)
{
    struct host host = host_open();
    int status = 0;
    if (argc == 3 && strcmp(argv[1], "--has") == 0) {
        status = !has_feature(host.device, argv[2]);
    } else if (argc == 2 && strcmp(argv[1], "--local-memory") == 0) {
        cl_ulong bytes;
        CHECK(clGetDeviceInfo(host.device, CL_DEVICE_LOCAL_MEM_SIZE, sizeof bytes, &bytes, NULL));
        printf("%" PRIu64 "\n", (uint64_t)bytes);
    } else if (argc == 2 && strcmp(argv[1], "--name") == 0) {
        char *name = device_text(host.device, CL_DEVICE_NAME);
        puts(name);
        free(name);
    } else {
        run_file(&host, argc, argv);
    }
    host_close(&host);
    return status;
}
