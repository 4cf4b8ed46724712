#include "runtime/objects/area.h"

#include <string.h>

static const struct area nothing;

/* A box in bytes from offset 0, with pitches of 0 filled in as OpenCL does. */
static struct area box_of(uint64_t width, const size_t *box, uint64_t row_pitch,
                          uint64_t slice_pitch)
{
    row_pitch = row_pitch ? row_pitch : width;
    return (struct area){.width = width,
                         .rows = box[1],
                         .row_pitch = row_pitch,
                         .slices = box[2],
                         .slice_pitch = slice_pitch ? slice_pitch : row_pitch * box[1]};
}

static struct area stretch_of(uint64_t size)
{
    return box_of(size, (const size_t[]){size, 1, 1}, 0, 0);
}

static uint64_t offset_in_box(const struct area *box, uint64_t bytes, const size_t *at)
{
    return bytes + at[1] * box->row_pitch + at[2] * box->slice_pitch;
}

/* Whether its rows come one after another, and all end within `room` bytes. */
static bool fits(const struct area *box, uint64_t room)
{
    uint64_t slice, whole;
    return box->width && box->rows && box->slices &&
           (box->rows == 1 || box->row_pitch >= box->width) &&
           !__builtin_mul_overflow(box->rows - 1, box->row_pitch, &slice) &&
           !__builtin_add_overflow(slice, box->width, &slice) &&
           (box->slices == 1 || box->slice_pitch >= slice) &&
           !__builtin_mul_overflow(box->slices - 1, box->slice_pitch, &whole) &&
           !__builtin_add_overflow(whole, slice, &whole) && whole <= room;
}

static struct area joined(struct area box)
{
    for (int step = 0; step < 2 && (box.rows == 1 || box.row_pitch == box.width); step++) {
        box.width *= box.rows;
        box.rows = box.slices;
        box.row_pitch = box.slice_pitch;
        box.slices = 1;
    }
    if (box.rows == 1)
        box.row_pitch = box.width;
    if (box.slices == 1)
        box.slice_pitch = box.rows * box.row_pitch;
    return box;
}

static struct area placed_in(struct storage *storage, uint64_t offset, struct area box)
{
    if (!storage || offset > storage->size || !fits(&box, storage->size - offset))
        return nothing;
    box.storage = storage->root;
    box.start = storage->offset + offset;
    return joined(box);
}

static struct area placed_at(const void *pointer, uint64_t offset, struct area box)
{
    struct storage *svm = storage_at(pointer);
    box.start = (uintptr_t)pointer + offset;
    const struct area inside =
        svm ? placed_in(svm, box.start - (uintptr_t)svm->host, box) : nothing;
    if (inside.width)
        return inside;
    box.lead = offset;
    return pointer && fits(&box, UINT64_MAX - box.start) ? joined(box) : nothing;
}

struct area area_in(struct storage *storage, uint64_t offset, uint64_t size)
{
    return placed_in(storage, offset, stretch_of(size));
}

struct area area_of_buffer(cl_mem buffer, size_t offset, size_t size)
{
    return area_in(storage_find(buffer), offset, size);
}

struct area area_of_buffer_box(cl_mem buffer, const size_t *at, const size_t *box, size_t row_pitch,
                               size_t slice_pitch)
{
    if (!at || !box)
        return nothing;
    struct area shape = box_of(box[0], box, row_pitch, slice_pitch);
    return placed_in(storage_find(buffer), offset_in_box(&shape, at[0], at), shape);
}

struct area area_of_image(cl_mem handle, const size_t *at, const size_t *box)
{
    struct storage *storage = storage_find(handle);
    if (!storage || !at || !box)
        return nothing;
    struct area shape = box_of(box[0] * storage->image.pixel_size, box, storage->image.row_pitch,
                               storage->image.slice_pitch);
    return placed_in(storage, offset_in_box(&shape, at[0] * storage->image.pixel_size, at), shape);
}

struct area area_of_pointer(const void *pointer, size_t size)
{
    return placed_at(pointer, 0, stretch_of(size));
}

struct area area_of_pointer_box(const void *pointer, const size_t *at, const size_t *box,
                                size_t row_pitch, size_t slice_pitch)
{
    if (!at || !box)
        return nothing;
    struct area shape = box_of(box[0], box, row_pitch, slice_pitch);
    return placed_at(pointer, offset_in_box(&shape, at[0], at), shape);
}

struct area area_of_pixels_at(const void *pointer, cl_mem handle, const size_t *box,
                              size_t row_pitch, size_t slice_pitch)
{
    const struct storage *storage = storage_find(handle);
    if (!storage || !box)
        return nothing;
    /* The layers of a one-dimensional array are a slice pitch apart in the host's memory. */
    if (storage->image.slice_pitch == storage->image.row_pitch && box[1] > 1 && slice_pitch)
        row_pitch = slice_pitch;
    return placed_at(pointer, 0,
                     box_of(box[0] * storage->image.pixel_size, box, row_pitch, slice_pitch));
}

struct area area_of_pixels_in(cl_mem buffer, size_t offset, cl_mem handle, const size_t *box)
{
    const struct storage *storage = storage_find(handle);
    return storage && box ? area_of_buffer(buffer, offset,
                                           storage->image.pixel_size * box[0] * box[1] * box[2])
                          : nothing;
}

uint64_t area_row(const struct area *area, uint64_t row)
{
    return area->start + row / area->rows * area->slice_pitch + row % area->rows * area->row_pitch;
}

uint64_t area_end(const struct area *area)
{
    return area->start + (area->slices - 1) * area->slice_pitch +
           (area->rows - 1) * area->row_pitch + area->width;
}

/* The start of the first row that ends after `offset`, which must be before the area's end. */
static uint64_t first_row_past(const struct area *area, uint64_t offset)
{
    if (offset < area->start + area->width)
        return area->start;
    uint64_t last_passed = offset - area->start - area->width;
    uint64_t slice = last_passed / area->slice_pitch;
    uint64_t row = last_passed % area->slice_pitch / area->row_pitch + 1;
    return area_row(area, slice * area->rows + (row < area->rows ? row : area->rows));
}

struct area area_first_shared(const struct area *a, const struct area *b)
{
    if (!a->width || !b->width || a->storage != b->storage)
        return nothing;
    uint64_t end = area_end(a) < area_end(b) ? area_end(a) : area_end(b);
    for (uint64_t at = a->start > b->start ? a->start : b->start; at < end;) {
        uint64_t row_a = first_row_past(a, at), row_b = first_row_past(b, at);
        uint64_t stop = row_a + a->width < row_b + b->width ? row_a + a->width : row_b + b->width;
        at = row_a > row_b ? row_a : row_b;
        if (at < stop) {
            struct area shared = stretch_of(stop - at);
            shared.storage = a->storage;
            shared.start = at;
            return shared;
        }
    }
    return nothing;
}

bool area_covers(const struct area *outer, const struct area *inner)
{
    if (outer->rows > 1)
        return !memcmp(outer, inner, sizeof *outer);
    return outer->storage == inner->storage && outer->start <= inner->start &&
           area_end(inner) <= outer->start + outer->width;
}
