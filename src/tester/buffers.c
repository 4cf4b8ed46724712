#include "tester/buffers.h"

#include "data/images.h"
#include "tester/contents.h"
#include "tester/memory.h"

/* What may follow a buffer's contents. */
struct manner {
    size_t start, end; /* of a sub-buffer, in bytes; both 0 for the whole */
    cl_mem_flags access;
    bool shared;
    size_t skipped;       /* of shared memory: the bytes before the pointer that is passed */
    struct bytes written; /* a byte for each of the buffer's, which is 0 where nothing wrote it */
};

/* [FROM:TO] or [FROM:TO bytes] */
static void read_part(struct reader *reader, size_t unit, size_t size, struct manner *manner)
{
    size_t from = reader_count(reader, "the start of a sub-buffer");
    reader_expect(reader, ":");
    size_t to = reader_count(reader, "the end of a sub-buffer");
    unit = reader_take(reader, "bytes") ? 1 : unit;
    reader_expect(reader, "]");
    if (from >= to || to > size / unit)
        mistake(reader, "[%zu:%zu] is no part of a buffer of %zu", from, to, size / unit);
    manner->start = from * unit;
    manner->end = to * unit;
}

/* :svm, :svm+N or :svm+N bytes */
static void read_shared(struct reader *reader, size_t unit, size_t size, struct manner *manner)
{
    manner->shared = true;
    if (!reader_take(reader, "+"))
        return;
    size_t count = reader_count(reader, "a number of elements");
    unit = reader_take(reader, "bytes") ? 1 : unit;
    if (count > size / unit)
        mistake(reader, "+%zu is past the end of the allocation", count);
    manner->skipped = count * unit;
}

static struct manner read_manner(struct reader *reader, size_t unit, size_t size, bool is_image)
{
    struct manner manner = {0};
    struct contents mask;
    if (!is_image && reader_take(reader, "["))
        read_part(reader, unit, size, &manner);
    while (reader_take(reader, ":")) {
        if (reader_take(reader, "ro"))
            manner.access = CL_MEM_READ_ONLY;
        else if (reader_take(reader, "wo"))
            manner.access = CL_MEM_WRITE_ONLY;
        else if (!is_image && reader_take(reader, "svm"))
            read_shared(reader, unit, size, &manner);
        else if (!is_image && reader_take_call(reader, "written", "(") &&
                 contents_read(reader, element_of_number((struct number_type){'u', 1}), &mask) &&
                 reader_take(reader, ")") && mask.bytes.at && mask.bytes.size == size)
            manner.written = mask.bytes;
        else
            reader_expected(reader,
                            is_image ? "ro or wo"
                                     : "ro, wo, svm, or written(...) with a value for each byte");
    }
    return manner;
}

static struct buffer *new_buffer(struct trial *trial, size_t size)
{
    struct buffer *buffer = must(pool_new(&trial->pool, sizeof *buffer));
    *buffer = (struct buffer){.whole = buffer, .size = size};
    return buffer;
}

static cl_mem keep(struct trial *trial, cl_mem handle, const cl_int *status, const char *doing)
{
    trial_check(trial, *status, doing);
    return *PUSH(&trial->pool, trial->memory) = handle;
}

static cl_int write_run(const struct trial *trial, const struct buffer *buffer, size_t start,
                        size_t size, const void *from)
{
    return buffer->shared ? clEnqueueSVMMemcpy(trial->queue, CL_TRUE, buffer->shared + start, from,
                                               size, 0, NULL, NULL)
                          : clEnqueueWriteBuffer(trial->queue, buffer->handle, CL_TRUE, start, size,
                                                 from, 0, NULL, NULL);
}

static void write_runs(struct trial *trial, const struct buffer *buffer, struct bytes bytes,
                       struct bytes written)
{
    for (size_t start = 0, end; start < bytes.size; start = end + 1) {
        end = written.at ? start + strnlen((char *)written.at + start, bytes.size - start)
                         : bytes.size;
        if (end > start)
            trial_check(trial, write_run(trial, buffer, start, end - start, bytes.at + start),
                        "fill the buffer");
    }
}

static struct buffer *make_plain(struct trial *trial, struct bytes bytes,
                                 const struct manner *manner)
{
    struct buffer *buffer = new_buffer(trial, bytes.size);
    cl_int status;
    bool at_once = bytes.at && !manner->written.at;
    cl_mem_flags flags = (manner->access && !manner->end ? manner->access : CL_MEM_READ_WRITE) |
                         (at_once ? CL_MEM_COPY_HOST_PTR : 0);
    buffer->handle = keep(trial,
                          clCreateBuffer(trial->device->context, flags, bytes.size,
                                         at_once ? bytes.at : NULL, &status),
                          &status, "make the buffer");
    if (bytes.at && !at_once)
        write_runs(trial, buffer, bytes, manner->written);
    return buffer;
}

static struct buffer *make_shared(struct trial *trial, struct bytes bytes,
                                  const struct manner *manner)
{
    if (!device_offers(trial->device, "svm"))
        trial_skip(trial, "the device lacks svm");
    struct buffer *buffer = new_buffer(trial, bytes.size);
    buffer->shared = clSVMAlloc(trial->device->context,
                                manner->access ? manner->access : CL_MEM_READ_WRITE, bytes.size, 0);
    trial_check(trial, buffer->shared ? CL_SUCCESS : CL_OUT_OF_RESOURCES, "allocate SVM");
    *PUSH(&trial->pool, trial->shared) = buffer->shared;
    if (bytes.at)
        write_runs(trial, buffer, bytes, manner->written);
    return buffer;
}

static struct buffer *make_part(struct trial *trial, const struct buffer *whole,
                                const struct manner *manner)
{
    struct buffer *part = new_buffer(trial, manner->end - manner->start);
    part->whole = whole;
    if (whole->shared)
        mistake(&trial->reader,
                "SVM has no sub-buffers; write :svm+N to pass it from element N on");
    cl_uint bits = 8;
    clGetDeviceInfo(trial->device->id, CL_DEVICE_MEM_BASE_ADDR_ALIGN, sizeof bits, &bits, NULL);
    if (manner->start % (bits / 8))
        trial_skip(trial, "the device's sub-buffers must start at a multiple of %u bytes",
                   bits / 8);
    cl_int status;
    part->handle =
        keep(trial,
             clCreateSubBuffer(whole->handle, manner->access, CL_BUFFER_CREATE_TYPE_REGION,
                               &(cl_buffer_region){manner->start, part->size}, &status),
             &status, "make the sub-buffer");
    return part;
}

static bool read_contents(struct reader *reader, struct element element, struct bytes *bytes)
{
    struct contents contents;
    bool found = contents_read(reader, element, &contents);
    if (contents.is_start)
        mistake(reader, "only an expectation can end with \"...\"");
    *bytes = contents.bytes;
    return found;
}

static const struct buffer *read_earlier(struct trial *trial, bool is_image)
{
    struct reader *reader = &trial->reader;
    const char *name = reader_name(
        reader, is_image ? "image(...) or the name of an earlier image"
                         : "a buffer: {...}, zero[N], iota[N], random[N], unset[N] or @FILE.npy");
    const struct buffer *buffer = trial_find(trial, name, true)->buffer;
    if (is_image != (buffer->region[0] > 0))
        mistake(reader, "%s is %s", name, is_image ? "no image" : "an image");
    return buffer;
}

/* (int) */
static struct element read_cast(struct reader *reader)
{
    const char *name = reader_name(reader, "a type");
    reader_expect(reader, ")");
    for (const char *kind = "iuf"; *kind; kind++)
        for (struct number_type type = {*kind, 1}; type.size <= 8; type.size *= 2)
            if (!strcmp(name, number_type_name(type)))
                return element_of_number(type);
    mistake(reader, "\"%s\" is no scalar type", name);
}

void buffer_read(struct trial *trial, struct named_buffer *named)
{
    struct reader *reader = &trial->reader;
    struct bytes bytes;
    if (reader_take(reader, "("))
        named->element = read_cast(reader);
    named->is_new = read_contents(reader, named->element, &bytes);
    if (!named->is_new && reader_take_call(reader, "local", "["))
        mistake(reader, "it is no pointer to local memory");
    if (!named->is_new)
        named->buffer = read_earlier(trial, false);
    struct manner manner =
        read_manner(reader, element_size(named->element),
                    named->is_new ? bytes.size : named->buffer->whole->size, false);
    if (named->is_new)
        named->buffer =
            manner.shared ? make_shared(trial, bytes, &manner) : make_plain(trial, bytes, &manner);
    else if ((manner.shared && !named->buffer->shared) || manner.written.at ||
             (manner.access && !manner.end))
        mistake(reader, "an earlier buffer stays as it was made");
    named->skipped = manner.skipped;
    if (manner.end)
        named->buffer = make_part(trial, named->buffer->whole, &manner);
}

static const struct constant *read_constant(struct reader *reader, const struct constant *table,
                                            const char *what)
{
    const char *name = reader_name(reader, what);
    const struct constant *constant =
        constant_named(table, name + (strncmp(name, "CL_", 3) ? 0 : 3));
    if (!constant)
        mistake(reader, "\"%s\" is not %s", name, what);
    return constant;
}

static bool device_has_format(struct trial *trial, cl_mem_flags access, cl_mem_object_type type,
                              cl_image_format format)
{
    cl_uint count = 0;
    cl_context context = trial->device->context;
    clGetSupportedImageFormats(context, access, type, 0, NULL, &count);
    cl_image_format *formats = must(pool_new(&trial->pool, (count + 1) * sizeof format));
    if (count)
        clGetSupportedImageFormats(context, access, type, count, formats, NULL);
    return memmem(formats, count * sizeof format, &format, sizeof format);
}

static void make_image(struct trial *trial, struct buffer *image, const struct constant *type,
                       cl_image_format format, cl_mem_flags access, struct bytes pixels)
{
    cl_image_desc shape = {.image_type = type->value, .image_width = image->region[0]};
    bool is_array = strstr(type->name, "array");
    shape.image_array_size = is_array ? image->region[type->count - 1] : 0;
    shape.image_height = type->count - is_array > 1 ? image->region[1] : 0;
    shape.image_depth = type->count - is_array > 2 ? image->region[2] : 0;
    if (type->value == CL_MEM_OBJECT_IMAGE1D_BUFFER) {
        shape.buffer = make_plain(trial, pixels, &(struct manner){0})->handle;
        pixels.at = NULL;
    }
    cl_int status;
    image->handle =
        keep(trial,
             clCreateImage(trial->device->context, access | (pixels.at ? CL_MEM_COPY_HOST_PTR : 0),
                           &format, &shape, pixels.at, &status),
             &status, "make the image");
}

/* image(SIZES, ORDER, TYPE) or image(SIZES, ORDER, TYPE, CONTENTS) */
static struct buffer *read_new_image(struct trial *trial, const struct constant *type)
{
    struct reader *reader = &trial->reader;
    struct buffer *image = new_buffer(trial, 0);
    image->region[1] = image->region[2] = 1;
    if (reader_sizes(reader, "an image's size", image->region) != type->count)
        mistake(reader, "an %s has %u size%s", type->name, type->count, type->count > 1 ? "s" : "");
    reader_expect(reader, ",");
    const struct constant *order = read_constant(reader, channel_orders, "a channel order");
    reader_expect(reader, ",");
    const struct constant *channel = read_constant(reader, channel_types, "a channel type");
    image->channel = channel->channel;
    image->size = (size_t)image->channel.size * (channel->count ? channel->count : order->count);
    for (int axis = 0; axis < 3; axis++)
        if (__builtin_mul_overflow(image->size, image->region[axis], &image->size) || !image->size)
            mistake(reader, "no image can have that size");
    struct bytes pixels = {NULL, image->size};
    if (!reader_take(reader, ","))
        pixels.at = must(pool_new(&trial->pool, pixels.size));
    else if (!read_contents(reader, element_of_number(image->channel), &pixels))
        reader_expected(reader, "the image's contents");
    reader_expect(reader, ")");
    if (pixels.size != image->size)
        mistake(reader, "the image takes %zu values, not %zu", image->size / image->channel.size,
                pixels.size / image->channel.size);
    cl_mem_flags access = read_manner(reader, 1, 0, true).access;
    access = access ? access : CL_MEM_READ_WRITE;
    cl_image_format format = {order->value, channel->value};
    if (!device_has_format(trial, access, type->value, format))
        trial_skip(trial, "the device lacks the %s of %s, %s", type->name, order->name,
                   channel->name);
    make_image(trial, image, type, format, access, pixels);
    return image;
}

void image_read(struct trial *trial, struct named_buffer *named)
{
    const char *name = named->element.layout.name, *last_word = strrchr(name, ' ');
    const struct constant *type = constant_named(image_types, last_word ? last_word + 1 : name);
    if (!type)
        mistake(&trial->reader, "a test cannot make an %s", name);
    if (!device_offers(trial->device, "images"))
        trial_skip(trial, "the device lacks images");
    named->is_new = reader_take_call(&trial->reader, "image", "(");
    named->buffer = named->is_new ? read_new_image(trial, type) : read_earlier(trial, true);
    named->element = element_of_number(named->buffer->channel);
}

/* sampler(ADDRESSING, FILTER) or sampler(ADDRESSING, FILTER, normalized) */
cl_sampler sampler_read(struct trial *trial)
{
    struct reader *reader = &trial->reader;
    if (!reader_take_call(reader, "sampler", "("))
        reader_expected(reader, "sampler(ADDRESSING, FILTER)");
    cl_uint addressing = read_constant(reader, addressing_modes, "an addressing mode")->value;
    reader_expect(reader, ",");
    cl_uint filter = read_constant(reader, filter_modes, "nearest or linear")->value;
    bool normalized = reader_take(reader, ",");
    if (normalized)
        reader_expect(reader, "normalized");
    reader_expect(reader, ")");
    cl_int status;
    cl_sampler sampler =
        clCreateSampler(trial->device->context, normalized, addressing, filter, &status);
    trial_check(trial, status, "make the sampler");
    return *PUSH(&trial->pool, trial->samplers) = sampler;
}
