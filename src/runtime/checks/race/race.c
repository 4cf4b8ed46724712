/* The host's side of the race check: which of a launch's objects are watched, and their shadow. */
#include "OpenCL/race/layout.h"
#include "runtime/checks/checks.h"
#include "runtime/collect/ledger.h"

#include <inttypes.h>
#include <string.h>

enum { CELL_BYTES = 2 * sizeof(cl_ulong), LEAST_SHADOW = 4096, SETTINGS = 32 };

/* A pointer into no known object is given a size far beyond this. */
static const uint64_t largest_object = (uint64_t)1 << 48;

static const struct extent *extent_of(const struct kernel *kernel, const struct object_use *object)
{
    return &kernel->arguments[object->parameter].extent;
}

/* Arguments that overlap each other, directly or through a third, as one stretch of memory. */
struct stretch {
    uint64_t start, end;
    size_t members;
    bool is_touched;        /* through the argument that it was found from */
    struct object_use uses; /* of them all; `parameter` is the first one's */
};

static struct stretch stretch_around(const struct kernel *kernel, const struct check_entry *entry,
                                     const struct object_use *object)
{
    const struct extent *own = extent_of(kernel, object);
    struct stretch stretch = {own->start, own->start + own->size, 0,
                              object->flags & CLASSERT_TOUCHED, *object};
    for (size_t before = SIZE_MAX; stretch.members != before;) {
        before = stretch.members;
        stretch.members = 0;
        EACH_IN (other, entry->objects) {
            if (other->flags & CLASSERT_IS_LOCAL)
                break;
            const struct extent *extent = extent_of(kernel, other);
            uint64_t end = extent->start + extent->size;
            if (!(other->flags & CLASSERT_TOUCHED) || extent->whole != own->whole ||
                extent->size > largest_object || end <= stretch.start ||
                extent->start >= stretch.end)
                continue;
            struct object_use *uses = &stretch.uses;
            stretch.start = extent->start < stretch.start ? extent->start : stretch.start;
            stretch.end = end > stretch.end ? end : stretch.end;
            stretch.members++;
            uses->parameter =
                other->parameter < uses->parameter ? other->parameter : uses->parameter;
            uses->shift = other->shift < uses->shift ? other->shift : uses->shift;
            uses->flags |= other->flags & ~(unsigned)(CLASSERT_OWN_ELEMENTS | CLASSERT_DATA_FREE);
            uses->flags &= other->flags | ~(unsigned)CLASSERT_DATA_FREE;
        }
    }
    return stretch;
}

static bool can_race(const struct object_use *uses)
{
    return uses->flags & CLASSERT_WRITTEN_PLAINLY ||
           (uses->flags & CLASSERT_CHANGED_ATOMICALLY &&
            uses->flags & (CLASSERT_READ_PLAINLY | CLASSERT_HAS_NARROW_SCOPE));
}

static bool is_watched(const struct stretch *stretch, const struct launch_range *range)
{
    bool ids_differ = range->global[1] == 1 && range->global[2] == 1 &&
                      range->offset[0] + range->global[0] <= INT32_MAX;
    return stretch->is_touched && stretch->members && can_race(&stretch->uses) &&
           !(stretch->members == 1 && stretch->uses.flags & CLASSERT_OWN_ELEMENTS && ids_differ);
}

/* An argument gets a shadow because of what the launch does with it, or with its aliases. */
static uint32_t argument_flags(const struct launch *launch, const struct check_entry *entry,
                               cl_uint index)
{
    EACH_IN (object, entry->objects)
        if (object->parameter == (int)index && !(object->flags & CLASSERT_IS_LOCAL)) {
            struct stretch stretch = stretch_around(launch->command.kernel, entry, object);
            return is_watched(&stretch, &launch->binding->range) ? CLASSERT_WATCHED : 0;
        }
    return 0;
}

/* An argument's guards are data-free by its own accesses, which says nothing of those to an alias.
 */
static bool trusts_trial(const struct launch *launch, const struct check_entry *entry)
{
    EACH_IN (object, entry->objects) {
        if (object->flags & CLASSERT_IS_LOCAL || !(object->flags & CLASSERT_DATA_FREE))
            continue;
        struct stretch stretch = stretch_around(launch->command.kernel, entry, object);
        if (!(stretch.uses.flags & CLASSERT_DATA_FREE) &&
            is_watched(&stretch, &launch->binding->range))
            return false;
    }
    return true;
}

static bool is_cleared(const struct launch *launch, const struct object_use *uses)
{
    const unsigned verdict = uses->flags & CLASSERT_IS_LOCAL ? LOCAL_VERDICT : kind_bit(KIND_RACE);
    return uses->flags & CLASSERT_DATA_FREE && launch->binding->trial.clean & verdict;
}

static uint64_t cells_for(uint64_t bytes, unsigned shift)
{
    return (bytes + (1U << shift) - 1) >> shift;
}

/* These fill in the objects' words, and return how many cells they take. */

static uint64_t lay_out_globals(const struct launch *launch, const struct check_entry *entry,
                                cl_ulong *watches)
{
    const struct kernel *kernel = launch->command.kernel;
    uint64_t cells = 0, first_cells[kernel->argument_count + 1];
    EACH_IN (object, entry->objects) {
        if (object->flags & CLASSERT_IS_LOCAL)
            break;
        struct stretch stretch = stretch_around(kernel, entry, object);
        unsigned shift = stretch.uses.shift;
        cl_ulong *watch = watches++;
        if (!is_watched(&stretch, &launch->binding->range) || is_cleared(launch, &stretch.uses))
            continue;
        if (stretch.uses.parameter == object->parameter) {
            first_cells[object->parameter] = cells;
            cells += cells_for(stretch.end - stretch.start, shift);
        }
        uint64_t before = (extent_of(kernel, object)->start - stretch.start) >> shift;
        *watch = CLASSERT_WATCH(first_cells[stretch.uses.parameter] + before, shift);
    }
    return cells;
}

static uint64_t lay_out_locals(const struct launch *launch, const struct check_entry *entry,
                               cl_ulong *watches)
{
    uint64_t cells = 0;
    EACH_IN (object, entry->objects) {
        if (!(object->flags & CLASSERT_IS_LOCAL) || !can_race(object) || is_cleared(launch, object))
            continue;
        watches[object - entry->objects.at] = CLASSERT_WATCH(cells, object->shift);
        cells += cells_for(object->parameter < 0 ? (uint64_t)object->bytes
                                                 : extent_of(launch->command.kernel, object)->size,
                           object->shift);
    }
    return cells;
}

/* Other checks may want some of the local memory that is spare. So whole cells take at most half of
 * it. Their states alone, which are several times as quick there, take up to three quarters. */
static unsigned choose_setting(const struct launch *launch, const struct check_entry *entry,
                               cl_ulong *spare)
{
    cl_ulong watches[entry->objects.count + 1];
    /* Zeroing them takes a barrier, and a CPU runs a kernel quite otherwise once it has one. */
    const bool can_zero =
        launch->binding->plan->entry->has_barrier || !launch->binding->facts.is_cpu;
    const uint64_t cells = can_zero ? lay_out_locals(launch, entry, watches) : 0;
    unsigned setting = 1;
    while (setting <= SETTINGS && (uint64_t)CLASSERT_CELLS_OF_SETTING(setting) < cells)
        setting++;
    const uint64_t whole = (uint64_t)CLASSERT_CELLS_OF_SETTING(setting) * CELL_BYTES;
    const uint64_t bytes = whole <= *spare / 2 ? whole : whole / 2;
    if (!cells || setting > SETTINGS || bytes > *spare / 4 * 3)
        return 0;
    *spare -= bytes;
    return bytes == whole ? setting : setting | CLASSERT_GLOBAL_NOTES;
}

static unsigned common_setting(unsigned a, unsigned b)
{
    return a == b ? a : 0;
}

static unsigned bits_for(uint64_t most)
{
    return most ? 64 - (unsigned)__builtin_clzll(most) : 0;
}

/* Fills in the race argument. Returns false if a state has no room for the work-items' ids. */
static bool lay_out(const struct launch *launch, const struct passing *passing, cl_ulong *words)
{
    const struct binding *binding = launch->binding;
    const struct check_entry *entry = passing->entry;
    const size_t *local = binding->range.local;
    const uint64_t groups = range_most_groups(&binding->range),
                   items = local[0] * local[1] * local[2];
    cl_ulong *watches = words + CLASSERT_FIRST_WATCH;
    words[CLASSERT_GROUP_ITEMS] = items;
    words[CLASSERT_GROUP_CELLS] = lay_out_globals(launch, entry, watches);
    words[CLASSERT_LOCAL_CELLS] = lay_out_locals(launch, entry, watches);
    const bool is_all_local = passing->setting && !(passing->setting & CLASSERT_GLOBAL_NOTES);
    uint64_t for_locals = is_all_local ? 0 : words[CLASSERT_LOCAL_CELLS];
    if (for_locals ||
        (entry->flags & CLASSERT_KERNEL_HANDS_OVER && binding->plan->entry->has_barrier))
        words[CLASSERT_GROUP_SHARE] = for_locals + 1;
    words[CLASSERT_CELLS] = words[CLASSERT_GROUP_CELLS] + groups * words[CLASSERT_GROUP_SHARE];
    /* Rounding a size that the driver picks can take two more bits. Each interval needs one. */
    unsigned id_bits = bits_for(groups - 1) + (items ? bits_for(items) : 2) +
                       (entry->flags & CLASSERT_HAS_SUB_GROUPS ? CLASSERT_SUB_GROUP_FLAGS + 1 : 0);
    return (int)id_bits < CLASSERT_ITEM_ROOM(site_bits(binding->twin->table)) &&
           groups <= UINT32_MAX;
}

static cl_int zero_shadow(const struct ledger *ledger, const struct passing *passing,
                          uint64_t cells)
{
    static const cl_ulong2 zero;
    size_t size = cells * CELL_BYTES < LEAST_SHADOW ? LEAST_SHADOW : cells * CELL_BYTES;
    cl_int status = scratch_reserve(passing->scratch, ledger->context, size);
    cl_event earlier = passing->prepared ? *passing->prepared : NULL;
    if (!status)
        status =
            next.clEnqueueFillBuffer(ledger->queue, passing->scratch->buffer, &zero, sizeof zero, 0,
                                     (cells + 1) / 2 * sizeof zero, earlier != NULL,
                                     earlier ? &earlier : NULL, passing->prepared);
    if (status)
        scratch_free(passing->scratch, ledger->context);
    else if (earlier)
        next.clReleaseEvent(earlier);
    return status;
}

/* If there can be no shadow, nothing is watched. */
static cl_int pass_arguments(struct launch *launch, const struct passing *passing)
{
    cl_ulong words[passing->entry->argument_bytes / sizeof(cl_ulong) - CLASSERT_RACE_ARGUMENT];
    cl_mem shadow = passing->stand_in;
    memset(words, 0, sizeof words);
    if (passing->scratch && !lay_out(launch, passing, words)) {
        launch_add_gap(
            launch, kind_bit(KIND_RACE),
            "races are not looked for: the launch has too many work-items to tell apart");
        memset(words, 0, sizeof words);
    } else if (passing->scratch && words[CLASSERT_CELLS] &&
               zero_shadow(launch->command.ledger, passing, words[CLASSERT_CELLS])) {
        launch_add_gap(launch, kind_bit(KIND_RACE),
                       "races are not looked for: the device has no room for a shadow of %" PRIu64
                       " bytes",
                       (uint64_t)words[CLASSERT_CELLS] * CELL_BYTES);
        memset(words, 0, sizeof words);
    } else if (passing->scratch && words[CLASSERT_CELLS]) {
        shadow = passing->scratch->buffer;
    }
    cl_int status = next.clSetKernelArg(passing->kernel, passing->index + CLASSERT_SHADOW_ARGUMENT,
                                        sizeof(cl_mem), &shadow);
    return status ? status
                  : next.clSetKernelArg(passing->kernel, passing->index + CLASSERT_RACE_ARGUMENT,
                                        sizeof words, words);
}

const struct host_check race_check = {.kind = KIND_RACE,
                                      .argument_flags = argument_flags,
                                      .trusts_trial = trusts_trial,
                                      .choose_setting = choose_setting,
                                      .pass_arguments = pass_arguments,
                                      .common_setting = common_setting};
