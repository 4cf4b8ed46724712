#include "report/picture.h"

#include "sites/layout.h"

static unsigned bits_to_number(uint64_t count)
{
    return count > 1 ? 64 - (unsigned)__builtin_clzll(count - 1) : 0;
}

/* Halves the axis that has the most cells, until a cell's number fits in `room` bits. */
static uint32_t grid_for(const uint64_t *size, unsigned room)
{
    unsigned bits[3];
    for (int axis = 0; axis < 3; axis++)
        bits[axis] = bits_to_number(size[axis]);
    while (bits[0] + bits[1] + bits[2] > room) {
        const int wider = bits[0] > bits[1] ? 0 : 1;
        bits[bits[wider] > bits[2] ? wider : 2]--;
    }
    uint32_t grid = 0;
    for (unsigned axis = 0, place = 0; axis < 3; place += bits[axis++])
        grid |= CLASSERT_GRID_AXIS(axis, bits_to_number(size[axis]) - bits[axis], place);
    return grid;
}

struct picture_grids picture_grids(unsigned dimensions, const size_t *global, const size_t *local)
{
    uint64_t launch[3] = {0}, group[3] = {0};
    for (unsigned axis = 0; axis < dimensions; axis++) {
        launch[axis] = global[axis];
        group[axis] = local ? local[axis] : 0;
    }
    return (struct picture_grids){grid_for(launch, CLASSERT_LAUNCH_GRID_BITS),
                                  grid_for(group, CLASSERT_GROUP_GRID_BITS)};
}

void picture_read(struct fault *fault, const uint32_t *log, uint32_t slot)
{
    size_t number = 0;
    while (number < CLASSERT_PICTURE_COUNT && log[CLASSERT_PICTURE_OWNERS + number] != slot + 1)
        number++;
    if (number == CLASSERT_PICTURE_COUNT)
        return;
    if (!fault->picture)
        fault->picture = pool_new(&fault->pool, CLASSERT_PICTURE_WORDS * sizeof *fault->picture);
    for (size_t i = 0; fault->picture && i < CLASSERT_PICTURE_WORDS; i++)
        fault->picture[i] += log[CLASSERT_PICTURE_CELLS + number * CLASSERT_PICTURE_WORDS + i];
}

static json_t *triple(const uint64_t *numbers)
{
    return json_pack("[III]", (json_int_t)numbers[0], (json_int_t)numbers[1],
                     (json_int_t)numbers[2]);
}

static json_t *grid_as_json(const struct nd_range *range, const uint64_t *sizes,
                            const uint64_t *offset, unsigned room, const uint32_t *counts)
{
    uint64_t size[3], per_cell[3];
    for (unsigned axis = 0; axis < 3; axis++)
        size[axis] = axis < range->dimensions ? sizes[axis] : 1;
    const uint32_t grid = grid_for(size, room);
    for (unsigned axis = 0; axis < 3; axis++)
        per_cell[axis] = 1ULL << CLASSERT_GRID_SHIFT(grid, axis);
    json_t *cells = json_array();
    bool is_whole = true;
    for (uint32_t z = 0; z * per_cell[2] < size[2]; z++)
        for (uint32_t y = 0; y * per_cell[1] < size[1]; y++)
            for (uint32_t x = 0; x * per_cell[0] < size[0]; x++) {
                const json_int_t count = counts[x | y << CLASSERT_GRID_PLACE(grid, 1) |
                                                z << CLASSERT_GRID_PLACE(grid, 2)];
                is_whole &=
                    !count || !json_array_append_new(cells, json_pack("[iiiI]", x, y, z, count));
            }
    json_t *json = json_pack("{so so so so}", "size", triple(size), "offset", triple(offset),
                             "per_cell", triple(per_cell), "cells", cells);
    if (!is_whole)
        json_decref(json);
    return is_whole ? json : NULL;
}

bool picture_add_to(json_t *record, const struct fault *fault)
{
    static const uint64_t origin[3];
    const struct nd_range *range = &fault->range;
    if (!fault->picture || !range->dimensions)
        return true;
    if (json_object_set_new(record, "in_launch",
                            grid_as_json(range, range->global, range->offset,
                                         CLASSERT_LAUNCH_GRID_BITS, fault->picture)))
        return false;
    /* A work-group's picture would show nothing new if that is one work-item, or all of them. */
    bool is_one = true, is_all = true;
    for (unsigned axis = 0; axis < range->dimensions; axis++) {
        is_one &= range->local[axis] <= 1;
        is_all &= range->local[axis] >= range->global[axis];
    }
    return is_one || is_all ||
           !json_object_set_new(record, "in_group",
                                grid_as_json(range, range->local, origin, CLASSERT_GROUP_GRID_BITS,
                                             fault->picture + CLASSERT_LAUNCH_GRID_CELLS));
}
