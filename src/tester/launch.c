#include "tester/launch.h"

#include "tester/buffers.h"
#include "tester/contents.h"
#include "tester/memory.h"
#include "tester/values.h"

struct call {
    const struct site_table *table;
    const struct kernel_entry *entry;
    cl_kernel kernel;
    unsigned dimensions;
    size_t global[3], local[3], offset[3];
    bool has_local, has_offset;
};

static void find_kernel(struct trial *trial, struct call *call)
{
    struct reader *reader = &trial->reader;
    const char *name = reader_name(reader, "a kernel's name"), *others = "";
    const struct instrumented *unit = trial->device->library->unit_of(trial->program, name);
    if (!unit || !unit->table)
        mistake(reader, "the program cannot be checked: %s",
                unit && unit->recipe.error ? unit->recipe.error
                                           : "the instrumenter did not see it");
    call->table = unit->table;
    EACH_IN (entry, unit->table->kernels) {
        call->entry = strcmp(entry->name, name) ? call->entry : entry;
        others = pooled_format(&trial->pool, "%s%s%s", others, *others ? ", " : "", entry->name);
    }
    if (!call->entry)
        mistake(reader, "there is no kernel \"%s\"; the program has %s", name,
                *others ? others : "none");
    cl_int status;
    call->kernel = clCreateKernel(trial->program, name, &status);
    trial_check(trial, status, "make the kernel");
    *PUSH(&trial->pool, trial->kernels) = call->kernel;
}

/* A capture has the groups of the device that it was made on, and most faults need no particular
 * size. */
static void drop_oversized_groups(struct trial *trial, struct call *call)
{
    size_t most = SIZE_MAX, size = 1;
    clGetKernelWorkGroupInfo(call->kernel, trial->device->id, CL_KERNEL_WORK_GROUP_SIZE,
                             sizeof most, &most, NULL);
    for (unsigned axis = 0; axis < call->dimensions; axis++)
        size *= call->local[axis];
    if (size <= most)
        return;
    reader_say(&trial->reader,
               "note: this device has no groups of %zu, so its driver chooses their size", size);
    call->has_local = false;
}

/* GLOBAL, with an optional /LOCAL and +OFFSET */
static void read_range(struct trial *trial, struct call *call)
{
    struct reader *reader = &trial->reader;
    call->dimensions = reader_sizes(reader, "a range such as 1024/64", call->global);
    if (((call->has_local = reader_take(reader, "/")) &&
         reader_sizes(reader, "a local size", call->local) != call->dimensions) ||
        ((call->has_offset = reader_take(reader, "+")) &&
         reader_sizes(reader, "an offset", call->offset) != call->dimensions))
        mistake(reader, "the parts of the range differ in their dimensions");
    if (call->has_local && reader->script->sources.count)
        drop_oversized_groups(trial, call);
    if (!call->has_local) {
        clGetKernelWorkGroupInfo(call->kernel, trial->device->id, CL_KERNEL_COMPILE_WORK_GROUP_SIZE,
                                 sizeof call->local, call->local, NULL);
        call->has_local = call->local[0];
    }
    for (unsigned axis = 0; axis < call->dimensions; axis++)
        if (!call->global[axis] || (call->has_local && !call->local[axis]))
            mistake(reader, "a range cannot have a size of 0");
}

static cl_int set_value(struct trial *trial, cl_kernel kernel, cl_uint index,
                        struct element element)
{
    struct reader *reader = &trial->reader;
    size_t size = element_size(element);
    struct contents contents = {.bytes = {must(pool_new(&trial->pool, size)), size}};
    if (reader_peek(reader) == '@')
        contents_read(reader, element, &contents);
    else
        value_read(reader, element, contents.bytes.at);
    if (contents.bytes.size != size)
        mistake(reader, "it takes one %s, and the file has %zu", element.layout.name,
                contents.bytes.size / size);
    return clSetKernelArg(kernel, index, size, contents.bytes.at);
}

/* local[N] or local[N bytes] */
static cl_int set_local(struct trial *trial, cl_kernel kernel, cl_uint index, size_t unit)
{
    struct reader *reader = &trial->reader;
    if (!reader_take_call(reader, "local", "["))
        reader_expected(reader, "local[N], for a pointer to local memory");
    size_t size = reader_count(reader, "a number of elements");
    cl_ulong room = 0;
    clGetDeviceInfo(trial->device->id, CL_DEVICE_LOCAL_MEM_SIZE, sizeof room, &room, NULL);
    if (__builtin_mul_overflow(size, reader_take(reader, "bytes") ? 1 : unit, &size) || size > room)
        mistake(reader, "the device has only %llu bytes of local memory", (unsigned long long)room);
    reader_expect(reader, "]");
    return clSetKernelArg(kernel, index, size, NULL);
}

static cl_int set_memory(struct trial *trial, cl_kernel kernel, cl_uint index,
                         struct element element, bool is_image)
{
    struct reader *reader = &trial->reader;
    if (!is_image && (reader_take(reader, "null") || reader_take(reader, "NULL")))
        return clSetKernelArg(kernel, index, sizeof(cl_mem), &(cl_mem){NULL});
    struct named_buffer named = {
        .name = reader->argument, .element = element, .launch = trial->launches};
    (is_image ? image_read : buffer_read)(trial, &named);
    *PUSH(&trial->pool, trial->names) = named;
    return named.buffer->shared
               ? clSetKernelArgSVMPointer(kernel, index, named.buffer->shared + named.skipped)
               : clSetKernelArg(kernel, index, sizeof(cl_mem), &named.buffer->handle);
}

static cl_int set_argument(struct trial *trial, const struct call *call, cl_uint index)
{
    const struct parameter_entry *parameter = &call->entry->parameters.at[index];
    struct element element = element_of_parameter(call->table, parameter);
    switch (parameter->takes) {
    case TAKES_VALUE:
        return set_value(trial, call->kernel, index, element);
    case TAKES_LOCAL:
        return set_local(trial, call->kernel, index, element_size(element));
    case TAKES_BUFFER:
    case TAKES_IMAGE:
        return set_memory(trial, call->kernel, index, element, parameter->takes == TAKES_IMAGE);
    case TAKES_SAMPLER:
        return clSetKernelArg(call->kernel, index, sizeof(cl_sampler),
                              &(cl_sampler){sampler_read(trial)});
    default:
        mistake(&trial->reader, "a test cannot make a %s", parameter->type);
    }
}

/* The library supplies the two of ASSERT_PARAMS, if the test does not. */
static size_t count_needed(const struct kernel_entry *entry)
{
    return entry->parameters.count - (entry->has_assert_params ? 2 : 0);
}

static cl_uint find_parameter(struct trial *trial, const struct kernel_entry *entry,
                              const char *name)
{
    const char *names = "";
    for (cl_uint i = 0; i < entry->parameters.count; i++) {
        const char *own = entry->parameters.at[i].name;
        if (!strcmp(own, name))
            return i;
        if (i < count_needed(entry))
            names = pooled_format(&trial->pool, "%s%s%s", names, i ? ", " : "", own);
    }
    mistake(&trial->reader, "unknown argument \"%s\": %s takes %s", name, entry->name,
            *names ? names : "none");
}

static void read_arguments(struct trial *trial, const struct call *call)
{
    struct reader *reader = &trial->reader;
    const struct kernel_entry *entry = call->entry;
    bool *given = must(pool_new(&trial->pool, entry->parameters.count + 1));
    while (reader_peek(reader)) {
        const char *name = reader_name(reader, "an argument, as NAME=VALUE");
        cl_uint index = find_parameter(trial, entry, name);
        reader->argument = name;
        if (given[index])
            mistake(reader, "the argument is given twice");
        given[index] = true;
        reader_expect(reader, "=");
        trial_check(trial, set_argument(trial, call, index), "set the argument");
        reader->argument = NULL;
    }
    for (size_t i = 0; i < count_needed(entry); i++)
        if (!given[i])
            mistake(reader, "the argument \"%s\" of %s is missing; its type is %s",
                    entry->parameters.at[i].name, entry->name, entry->parameters.at[i].type);
}

cl_int launch_start(struct trial *trial)
{
    struct call call = {0};
    find_kernel(trial, &call);
    read_range(trial, &call);
    read_arguments(trial, &call);
    return clEnqueueNDRangeKernel(trial->queue, call.kernel, call.dimensions,
                                  call.has_offset ? call.offset : NULL, call.global,
                                  call.has_local ? call.local : NULL, 0, NULL, NULL);
}
