#include "runtime/replay/copies.h"

#include "runtime/checks/checks.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

static const size_t origin[3];

#define ASK(function, object, name, answer) \
    next.function(object, name, sizeof(answer), &(answer), NULL)

cl_int piece_describe_image(struct piece *piece)
{
    cl_mem image = piece->whole;
    cl_image_desc *shape = &piece->shape;
    size_t pixel;
    if (ASK(clGetMemObjectInfo, image, CL_MEM_TYPE, shape->image_type) ||
        ASK(clGetImageInfo, image, CL_IMAGE_FORMAT, piece->format) ||
        ASK(clGetImageInfo, image, CL_IMAGE_ELEMENT_SIZE, pixel) ||
        ASK(clGetImageInfo, image, CL_IMAGE_WIDTH, shape->image_width) ||
        ASK(clGetImageInfo, image, CL_IMAGE_HEIGHT, shape->image_height) ||
        ASK(clGetImageInfo, image, CL_IMAGE_DEPTH, shape->image_depth) ||
        ASK(clGetImageInfo, image, CL_IMAGE_ARRAY_SIZE, shape->image_array_size))
        return CL_INVALID_MEM_OBJECT;
    cl_mem_object_type type = shape->image_type;
    bool is_line = type == CL_MEM_OBJECT_IMAGE1D || type == CL_MEM_OBJECT_IMAGE1D_BUFFER;
    piece->region[0] = shape->image_width;
    piece->region[1] = is_line                               ? 1
                       : type == CL_MEM_OBJECT_IMAGE1D_ARRAY ? shape->image_array_size
                                                             : shape->image_height;
    piece->region[2] = type == CL_MEM_OBJECT_IMAGE3D         ? shape->image_depth
                       : type == CL_MEM_OBJECT_IMAGE2D_ARRAY ? shape->image_array_size
                                                             : 1;
    piece->end = pixel * piece->region[0] * piece->region[1] * piece->region[2];
    return CL_SUCCESS;
}

/* The host's flags do not count, since a write to a read-only buffer is made all the same. The
 * footprints may lack a write, so they only add to what the type says. */
static enum writability writability_of(const struct kernel_entry *entry, unsigned index)
{
    const char *type = entry->parameters.at[index].type;
    EACH_IN (footprint, entry->footprints)
        if (footprint->parameter == index && footprint->mode & WRITES)
            return MAY_BE_WRITTEN;
    return strstr(type, "__read_only ") || strstr(type, "__constant ") ? NEVER_WRITTEN
           : fnmatch("const *[*]*", type, 0)                           ? MAY_BE_WRITTEN
                                                                       : WRITTEN_ONLY_BY_A_CAST;
}

static cl_int describe_buffer(struct piece *piece)
{
    cl_mem buffer = piece->whole, parent = NULL;
    if (ASK(clGetMemObjectInfo, buffer, CL_MEM_SIZE, piece->end))
        return CL_INVALID_MEM_OBJECT;
    next.clGetMemObjectInfo(buffer, CL_MEM_ASSOCIATED_MEMOBJECT, sizeof(cl_mem), &parent, NULL);
    if (parent && !ASK(clGetMemObjectInfo, buffer, CL_MEM_OFFSET, piece->start))
        piece->whole = parent;
    piece->end += piece->start;
    return CL_SUCCESS;
}

static cl_int place(struct launch_memory *memory, const struct kernel_entry *entry, unsigned index,
                    const struct argument *given)
{
    struct placement *argument = &memory->arguments[index];
    const size_t skipped = given->setter ? given->extent.offset : 0;
    struct piece found = {.whole = *(char **)given->bytes - skipped,
                          .is_image = entry->parameters.at[index].takes == TAKES_IMAGE,
                          .is_svm = given->setter};
    if (found.is_svm)
        found.end = given->extent.size > skipped ? given->extent.size : skipped + 1;
    else if (found.is_image ? piece_describe_image(&found) : describe_buffer(&found))
        return CL_INVALID_MEM_OBJECT;
    *argument = (struct placement){memory->pieces, found.start, found.end - found.start, skipped};
    while (argument->piece->whole && argument->piece->whole != found.whole)
        argument->piece++;
    struct piece *piece = argument->piece;
    if (!piece->whole)
        memory->pieces[memory->piece_count++] = found;
    piece->has_inner_pointer |= skipped != 0;
    piece->start = found.start < piece->start ? found.start : piece->start;
    piece->end = found.end > piece->end ? found.end : piece->end;
    if (writability_of(entry, index) > piece->writability)
        piece->writability = writability_of(entry, index);
    return CL_SUCCESS;
}

cl_int launch_memory_find(struct launch_memory *memory, const struct kernel *kernel,
                          const struct kernel_entry *entry)
{
    memory->argument_count = kernel->argument_count;
    memory->pieces = calloc(kernel->argument_count + 1, sizeof *memory->pieces);
    memory->arguments = calloc(kernel->argument_count + 1, sizeof *memory->arguments);
    cl_int status = memory->pieces && memory->arguments ? CL_SUCCESS : CL_OUT_OF_HOST_MEMORY;
    for (cl_uint i = 0; !status && i < kernel->argument_count; i++) {
        const struct argument *argument = &kernel->arguments[i];
        const struct parameter_entry *parameter = kernel_parameter(kernel, i);
        bool is_object = (parameter->takes == TAKES_BUFFER || parameter->takes == TAKES_IMAGE) &&
                         argument->has_bytes;
        if (is_object && *(void **)argument->bytes)
            status = place(memory, entry, i, argument);
    }
    for (cl_uint i = 0; !status && i < kernel->argument_count; i++) {
        struct placement *argument = &memory->arguments[i];
        if (argument->piece && argument->piece->is_svm)
            argument->size = argument->piece->end;
    }
    return status;
}

void launch_memory_free(struct launch_memory *memory)
{
    if (memory->queue)
        next.clReleaseCommandQueue(memory->queue);
    free(memory->pieces);
    free(memory->arguments);
}

/* The copy has ended on return, since freeing SVM waits for no command. */
static void *svm_copy(const struct launch_memory *memory, const void *from, size_t size,
                      cl_int *status)
{
    void *copy = next.clSVMAlloc(memory->context, CL_MEM_READ_WRITE, size, 0);
    *status = copy
                  ? next.clEnqueueSVMMemcpy(memory->queue, CL_TRUE, copy, from, size, 0, NULL, NULL)
                  : CL_MEM_OBJECT_ALLOCATION_FAILURE;
    if (*status && copy)
        next.clSVMFree(memory->context, copy);
    if (!*status && memory->is_followed) {
        svm_add(copy, size, CL_MEM_READ_WRITE, memory->context, "clSVMAlloc");
        const struct area old = area_of_pointer(from, size), new = area_of_pointer(copy, size);
        checks_follow_copy(&old, &new, memory->queue);
    }
    return *status ? NULL : copy;
}

static void *piece_copy(const struct launch_memory *memory, const struct piece *piece, void *from,
                        cl_int *status)
{
    size_t size = piece->end - piece->start;
    void *source = from ? from : piece->whole;
    if (piece->is_svm)
        return svm_copy(memory, source, size, status);
    cl_mem copy = piece->is_image
                      ? next.clCreateImage(memory->context, CL_MEM_READ_WRITE, &piece->format,
                                           &piece->shape, NULL, status)
                      : next.clCreateBuffer(memory->context, CL_MEM_READ_WRITE, size, NULL, status);
    if (!copy)
        return NULL;
    *status = piece->is_image
                  ? next.clEnqueueCopyImage(memory->queue, source, copy, origin, origin,
                                            piece->region, 0, NULL, NULL)
                  : next.clEnqueueCopyBuffer(memory->queue, source, copy, from ? 0 : piece->start,
                                             0, size, 0, NULL, NULL);
    if (*status) {
        next.clReleaseMemObject(copy);
        return NULL;
    }
    if (piece->is_image || !memory->is_followed)
        return copy;
    storage_add(copy, &(struct making){0});
    const struct area old = area_of_buffer(source, from ? 0 : piece->start, size),
                      new = area_of_buffer(copy, 0, size);
    checks_follow_copy(&old, &new, memory->queue);
    return copy;
}

cl_int copies_make(struct copies *copies, const struct launch_memory *memory,
                   const struct copies *from, enum writability least)
{
    *copies = (struct copies){memory, calloc(memory->piece_count + 1, sizeof *copies->at)};
    cl_int status = copies->at ? CL_SUCCESS : CL_OUT_OF_HOST_MEMORY;
    for (size_t i = 0; !status && i < memory->piece_count; i++)
        if (memory->pieces[i].writability >= least)
            copies->at[i].object = piece_copy(
                memory, &memory->pieces[i], from && from->at ? from->at[i].object : NULL, &status);
    return status ? status : next.clFinish(memory->queue);
}

void copies_free(struct copies *copies)
{
    for (size_t i = 0; copies->at && i < copies->memory->piece_count; i++) {
        if (copies->at[i].object && copies->memory->pieces[i].is_svm)
            hook_svm_free(copies->memory->context, copies->at[i].object);
        else if (copies->at[i].object)
            hook_release_mem_object(copies->at[i].object);
        free(copies->at[i].bytes);
    }
    free(copies->at);
    copies->at = NULL;
}

void *copies_argument(const struct copies *copies, const struct placement *argument, cl_int *status)
{
    const struct piece *piece = argument->piece;
    void *copy = piece ? copies->at[piece - copies->memory->pieces].object : NULL;
    if (!copy)
        return NULL;
    if (piece->is_svm)
        return (char *)copy + argument->skipped;
    if (argument->size == piece->end - piece->start)
        return (*status = hook_retain_mem_object(copy)) ? NULL : copy;
    cl_buffer_region region = {argument->start - piece->start, argument->size};
    cl_mem part = next.clCreateSubBuffer(copy, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, status);
    if (copies->memory->is_followed)
        storage_add(part, &(struct making){.whole = copy, .offset = region.origin});
    return part;
}

static unsigned char *piece_read(const struct launch_memory *memory, const struct piece *piece,
                                 void *copy, cl_int *status)
{
    size_t size = piece->end - piece->start;
    unsigned char *bytes = malloc(size);
    *status =
        !bytes ? CL_OUT_OF_HOST_MEMORY
        : piece->is_svm
            ? next.clEnqueueSVMMemcpy(memory->queue, CL_TRUE, bytes, copy, size, 0, NULL, NULL)
        : piece->is_image
            ? next.clEnqueueReadImage(memory->queue, copy, CL_TRUE, origin, piece->region, 0, 0,
                                      bytes, 0, NULL, NULL)
            : next.clEnqueueReadBuffer(memory->queue, copy, CL_TRUE, 0, size, bytes, 0, NULL, NULL);
    if (!*status)
        return bytes;
    free(bytes);
    return NULL;
}

const unsigned char *copies_read(struct copies *copies, const struct placement *part,
                                 cl_int *status)
{
    const struct launch_memory *memory = copies->memory;
    struct copy *copy = &copies->at[part->piece - memory->pieces];
    if (!copy->object && !copy->bytes)
        copy->object = piece_copy(memory, part->piece, NULL, status);
    if (copy->object && !copy->bytes)
        copy->bytes = piece_read(memory, part->piece, copy->object, status);
    return copy->bytes ? copy->bytes + (part->start - part->piece->start) : NULL;
}
