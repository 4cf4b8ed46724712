#include "runtime/objects/memory.h"

#include "runtime/process.h"
#include "sites/layout.h"

/* Buffers are aligned at least for long16. */
enum { BUFFER_ALIGNMENT = 128 };

static struct extent extent_from(uint64_t size, uint64_t offset, cl_mem_flags flags,
                                 uintptr_t address)
{
    return (struct extent){.size = size,
                           .offset = offset,
                           .flags = (flags & CL_MEM_READ_ONLY ? CLASSERT_NO_WRITE : 0) |
                                    (flags & CL_MEM_WRITE_ONLY ? CLASSERT_NO_READ : 0),
                           .zeros = (int16_t)__builtin_ctzll(address | BUFFER_ALIGNMENT)};
}

/* The `whole` of all that lies in the host's address space is 1. Unless a check needs it, this is
 * left out, so that proofs need not be made again when a buffer is swapped for one like it. */
static void place_in_whole(struct extent *extent, uintptr_t whole, uint64_t start)
{
    if (!(options.checks & kinds_that(NEEDS_ALIASES)))
        return;
    extent->whole = whole;
    extent->start = start;
}

static const struct extent null_extent = {.flags = CLASSERT_NULL_ARGUMENT};

bool extent_of_buffer(cl_mem buffer, struct extent *extent)
{
    const cl_mem_flags access = CL_MEM_READ_WRITE | CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY;
    size_t size, offset = 0;
    cl_mem_flags flags, inherited = 0;
    cl_mem parent = NULL;
    void *host = NULL;
    *extent = null_extent;
    if (!buffer)
        return true;
    if (next.clGetMemObjectInfo(buffer, CL_MEM_SIZE, sizeof size, &size, NULL) ||
        next.clGetMemObjectInfo(buffer, CL_MEM_FLAGS, sizeof flags, &flags, NULL))
        return false;
    next.clGetMemObjectInfo(buffer, CL_MEM_ASSOCIATED_MEMOBJECT, sizeof(cl_mem), &parent, NULL);
    if (parent) {
        next.clGetMemObjectInfo(buffer, CL_MEM_OFFSET, sizeof offset, &offset, NULL);
        next.clGetMemObjectInfo(parent, CL_MEM_FLAGS, sizeof inherited, &inherited, NULL);
    }
    flags |= flags & access ? inherited & ~access : inherited;
    /* A CPU device may use the host's memory where it lies. */
    if (flags & CL_MEM_USE_HOST_PTR)
        next.clGetMemObjectInfo(parent ? parent : buffer, CL_MEM_HOST_PTR, sizeof host, &host,
                                NULL);
    const struct storage *storage = storage_find(buffer);
    if (storage && storage->host) {
        host = storage->host;
        offset = 0;
    }
    /* A buffer that is made on SVM is the same memory as that, and a kernel may follow a pointer
     * from one part of an allocation to any other. */
    const struct storage *svm = host ? storage_at(host) : NULL;
    const uint64_t before = svm ? (uintptr_t)host + offset - (uintptr_t)svm->host : 0;
    *extent = extent_from(svm ? svm->size : size, before, flags, (uintptr_t)host | offset);
    extent->is_on_svm = svm ? 1 : 0;
    if (host)
        place_in_whole(extent, 1, (uintptr_t)host + offset - before);
    else
        place_in_whole(extent, (uintptr_t)(parent ? parent : buffer), offset);
    return true;
}

uint32_t mode_of_sampler(cl_sampler sampler)
{
    cl_addressing_mode addressing = CL_ADDRESS_CLAMP;
    cl_filter_mode filter = CL_FILTER_LINEAR;
    cl_bool normalised;
    next.clGetSamplerInfo(sampler, CL_SAMPLER_ADDRESSING_MODE, sizeof addressing, &addressing,
                          NULL);
    if (addressing != CL_ADDRESS_NONE ||
        next.clGetSamplerInfo(sampler, CL_SAMPLER_NORMALIZED_COORDS, sizeof normalised, &normalised,
                              NULL))
        return CLASSERT_SAMPLER_SAFE;
    next.clGetSamplerInfo(sampler, CL_SAMPLER_FILTER_MODE, sizeof filter, &filter, NULL);
    return normalised                    ? CLASSERT_SAMPLER_NORMALISED
           : filter == CL_FILTER_NEAREST ? CLASSERT_SAMPLER_NEAREST
                                         : CLASSERT_SAMPLER_LINEAR;
}

bool extent_of_pointer(const void *pointer, struct extent *extent)
{
    const uint64_t far = (uint64_t)1 << 54;
    uintptr_t address = (uintptr_t)pointer;
    *extent = pointer ? extent_from(2 * far, far, 0, address) : null_extent;
    const struct storage *svm = storage_at(pointer);
    if (svm) {
        *extent = extent_from(svm->size, address - (uintptr_t)svm->host, svm->flags, address);
        place_in_whole(extent, 1, (uintptr_t)svm->host);
    }
    return svm || !pointer;
}
