/* Some bytes of a storage or of the host's memory: one stretch, or the rows of a box. */
#ifndef CLASSERT_RUNTIME_OBJECTS_AREA_H
#define CLASSERT_RUNTIME_OBJECTS_AREA_H

#include "runtime/objects/storage.h"

/* Row r of slice s is the `width` bytes at start + s * slice_pitch + r * row_pitch. Rows never
 * overlap, and rows that touch are joined into one. */
struct area {
    struct storage *storage; /* always a root; NULL for the host's own memory */
    uint64_t start;          /* an offset in the storage, or else an address */
    uint64_t width;          /* 0 for no bytes, and for those of an object that has no record */
    uint64_t rows, row_pitch, slices, slice_pitch;
    uint64_t lead; /* in the host's memory: how far `start` is past the command's pointer */
};

/* These take the parameters of OpenCL's commands. A wrong one, which the driver is going to refuse,
 * gives an empty area. Bytes that are wholly in an SVM allocation give an area of that storage. */
struct area area_of_buffer(cl_mem buffer, size_t offset, size_t size);
struct area area_of_buffer_box(cl_mem buffer, const size_t *at, const size_t *box, size_t row_pitch,
                               size_t slice_pitch);
struct area area_of_image(cl_mem image, const size_t *at, const size_t *box);
struct area area_of_pointer(const void *pointer, size_t size);
struct area area_of_pointer_box(const void *pointer, const size_t *at, const size_t *box,
                                size_t row_pitch, size_t slice_pitch);

/* The other side of a transfer of a box of an image's pixels. */
struct area area_of_pixels_at(const void *pointer, cl_mem image, const size_t *box,
                              size_t row_pitch, size_t slice_pitch);
struct area area_of_pixels_in(cl_mem buffer, size_t offset, cl_mem image, const size_t *box);

/* `size` bytes from `offset` in a storage, which may be NULL. */
struct area area_in(struct storage *storage, uint64_t offset, uint64_t size);

/* Where a row starts, when the rows of all slices are numbered in one run. */
uint64_t area_row(const struct area *area, uint64_t row);

/* Just past the area's last byte. */
uint64_t area_end(const struct area *area);

/* The first stretch of bytes that is in both, or an empty area. */
struct area area_first_shared(const struct area *a, const struct area *b);

/* Whether `outer` is sure to have every byte of `inner`. */
bool area_covers(const struct area *outer, const struct area *inner);

#endif
