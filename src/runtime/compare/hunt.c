#include "runtime/compare/hunt.h"

#include "base/clock.h"
#include "runtime/process.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_HOPS = 32 };

/* A search among many work-items for one whose traces part ends at either of these. */
enum { MOST_SEARCHED = 4096, LONGEST_SEARCH_SECONDS = 30 };

static void catch_free(struct catch *catch)
{
    for (struct catch *earlier; catch; catch = earlier) {
        earlier = catch->earlier;
        for (int side = HERE; side < SIDES; side++) {
            trace_free(&catch->traces[side]);
            traced_free(&catch->traced[side]);
        }
        free(catch);
    }
}

void hunt_free(struct hunt *hunt)
{
    catch_free(hunt->catch);
}

static void keep_first_number(struct hunt *hunt, enum side_name side, struct copies *results)
{
    const struct difference *difference = &hunt->comparison->difference;
    const struct spot *spot = &difference->found.first;
    cl_int status;
    const unsigned char *bytes =
        copies_read(results, &results->memory->arguments[difference->argument], &status);
    if ((hunt->has_traced[side] = bytes))
        memcpy(&hunt->traced[side], bytes + spot->offset, spot->type.size);
}

static bool trace_side(struct hunt *hunt, enum side_name name, struct traced *traced)
{
    const struct side *side = &hunt->sides[name];
    struct copies results = {0};
    const char *why_not = side->remote ? remote_run(side->remote, side->way, side->patience,
                                                    &traced->tracing, &results)
                                       : traced_replay(traced, side->replay, 0, &results);
    if (!why_not)
        keep_first_number(hunt, name, &results);
    copies_free(&results);
    if (why_not)
        hunt->why_not = fault_text(&hunt->comparison->own, "%s", why_not);
    return !why_not;
}

/* Returns how many work-items write to the target on that side, and one of them. */
static uint64_t find_writer(struct hunt *hunt, enum side_name side, struct target target,
                            uint64_t *item)
{
    struct traced traced;
    uint64_t count = 0;
    traced_start(&traced, hunt->comparison->replay->launch);
    *traced_add(&traced) = order_for_writers(target.object, (size_t)target.offset, 1);
    if (trace_side(hunt, side, &traced)) {
        const struct trace_progress progress = trace_buffer_progress(&traced.tracing.copy, 0);
        count = progress.stopped;
        memcpy(item, progress.item, sizeof traced.orders->item);
    }
    traced_free(&traced);
    return count;
}

/* Returns NULL on failure. */
static struct catch *trace_items(struct hunt *hunt, const uint64_t (*items)[3], size_t count)
{
    struct catch *catch = calloc(1, sizeof *catch);
    bool is_whole = catch;
    for (int side = HERE; is_whole && side < SIDES; side++) {
        traced_start(&catch->traced[side], hunt->comparison->replay->launch);
        for (size_t i = 0; i < count; i++)
            memcpy(traced_add(&catch->traced[side])->item, items[i], sizeof *items);
        is_whole = trace_side(hunt, side, &catch->traced[side]);
    }
    if (is_whole)
        return catch;
    catch_free(catch);
    return NULL;
}

static void decode(struct catch *catch, size_t order)
{
    for (int side = HERE; side < SIDES; side++) {
        trace_free(&catch->traces[side]);
        catch->traces[side] = traced_decode(&catch->traced[side], order);
    }
    memcpy(catch->item, catch->traced[HERE].orders[order].item, sizeof catch->item);
}

/* A statement must make different integers from the same inputs. If it has another text on each
 * side, it may only choose a tile's size or the like, so its result must also be what is stored. */
static bool is_certain(const struct pairing *pairing, struct parting parting, struct target target)
{
    const struct step *here = parting.at[HERE].step, *there = parting.at[THERE].step;
    return (parting.sort == PARTS_IN_STEP || parting.sort == PARTS_AT_ADDRESS) &&
           parting.is_exact && here && there &&
           (!strcmp(here->statement->text, there->statement->text) ||
            parting_reaches(pairing, parting, target));
}

static void examine(const struct hunt *hunt, struct catch *catch, struct target target)
{
    const struct comparison *comparison = hunt->comparison;
    struct pairing pairing;
    catch->loss = (struct loss){0};
    if (!pairing_start(&pairing, &catch->traces[HERE], &catch->traces[THERE]))
        catch->traces[HERE].heading.pool.failed = true;
    else if (comparison->reference->sort == REFERENCE_ROUNDING)
        catch->loss =
            digits_find(&pairing, target, hunt->catch ? 0 : comparison->criteria.leeway.tolerance);
    else
        catch->loss.parting = parting_find(&pairing, target, comparison->criteria.leeway.tolerance,
                                           comparison->replay->plan->entry->reach.order_matters);
    catch->is_certain = is_certain(&pairing, catch->loss.parting, target);
    pool_free(&pairing.pool);
}

static struct catch *catch_item(struct hunt *hunt, const uint64_t *item, struct target target)
{
    struct catch *catch = trace_items(hunt, (const uint64_t(*)[3])item, 1);
    if (catch) {
        decode(catch, 0);
        examine(hunt, catch, target);
    }
    return catch;
}

static bool was_caught(const struct catch *catch, const uint64_t *item)
{
    while (catch && memcmp(catch->item, item, sizeof catch->item) != 0)
        catch = catch->earlier;
    return catch;
}

/* Some work-items: all of a group's, or of a launch's. */
struct box {
    uint64_t start[3], size[3];
};

/* `member` is a work-item of the group that is wanted, or NULL for the whole launch. */
static struct box box_around(const struct launch *launch, const uint64_t *member)
{
    struct launch_range range = {0};
    struct box box;
    launch_update_range(launch, &range);
    for (int axis = 0; axis < 3; axis++) {
        box.size[axis] = member ? range.local[axis] : range.global[axis];
        box.start[axis] = member
                              ? member[axis] - (member[axis] - range.offset[axis]) % box.size[axis]
                              : range.offset[axis];
    }
    return box;
}

/* Lists as many as can be traced at once, from the box's linear id `first` on. */
static size_t list_items(const struct box *box, size_t first, uint64_t (*items)[3])
{
    const uint64_t *size = box->size;
    size_t count = 0;
    for (size_t id = first; count < MOST_TRACED && id < size[0] * size[1] * size[2]; id++) {
        const size_t inner[] = {id % size[0], id / size[0] % size[1], id / size[0] / size[1]};
        for (int axis = 0; axis < 3; axis++)
            items[count][axis] = box->start[axis] + inner[axis];
        count++;
    }
    return count;
}

/* `read` is an access to the target, or NULL if that is in a buffer. */
static bool writes(const struct trace *trace, struct target target, const struct moment *read)
{
    return (read ? last_write_like(trace, NULL, *read)
                 : last_write_at(trace, target.object, target.offset))
        .step;
}

/* Finds a work-item that writes the target, and whose own traces part. For local memory, `reader`
 * is the catch that has read it, and otherwise NULL. */
static struct catch *search_writers(struct hunt *hunt, const struct catch *reader,
                                    struct target target)
{
    const struct box box =
        box_around(hunt->comparison->replay->launch, reader ? reader->item : NULL);
    const struct moment *read = reader ? &reader->loss.parting.at[HERE] : NULL;
    const double end = clock_seconds() + LONGEST_SEARCH_SECONDS;
    uint64_t items[MOST_TRACED][3];
    size_t count;
    for (size_t first = 0; first < MOST_SEARCHED && !hunt->why_not && clock_seconds() < end;
         first += count) {
        count = list_items(&box, first, items);
        struct catch *catch = count ? trace_items(hunt, (const uint64_t(*)[3])items, count) : NULL;
        if (!catch)
            break;
        for (size_t i = 0; i < count; i++) {
            decode(catch, i);
            if (was_caught(hunt->catch, items[i]) || (!writes(&catch->traces[HERE], target, read) &&
                                                      !writes(&catch->traces[THERE], target, read)))
                continue;
            examine(hunt, catch, target);
            if (catch->loss.parting.sort)
                return catch;
        }
        catch_free(catch);
    }
    return NULL;
}

static bool is_buffer(const struct kernel_entry *kernel, const char *name)
{
    EACH_IN (parameter, kernel->parameters)
        if (parameter->takes == TAKES_BUFFER && !strcmp(parameter->name, name))
            return true;
    return false;
}

/* The two sides may have different writers. Returns the first whose traces part, or else any. */
static struct catch *catch_writer(struct hunt *hunt, struct target target, uint64_t *writers)
{
    struct catch *first = NULL;
    for (int side = HERE; side < SIDES && !hunt->why_not; side++) {
        uint64_t item[3];
        const uint64_t count = find_writer(hunt, side, target, item);
        *writers = count > *writers ? count : *writers;
        struct catch *catch = count && !was_caught(hunt->catch, item) && !was_caught(first, item)
                                  ? catch_item(hunt, item, target)
                                  : NULL;
        if (catch && catch->loss.parting.sort) {
            catch_free(first);
            return catch;
        }
        catch_free(first ? catch : NULL);
        first = first ? first : catch;
    }
    /* Many may add to one element, and only a few of them part. */
    const struct comparison *comparison = hunt->comparison;
    const bool must_part = comparison->reference->sort != REFERENCE_ROUNDING &&
                           !comparison->replay->plan->entry->reach.order_matters;
    struct catch *other = *writers > 1 && must_part ? search_writers(hunt, NULL, target) : NULL;
    catch_free(other ? first : NULL);
    return other ? other : first;
}

/* Returns whether the hunt has gone on to another work-item. */
static bool follow_read(struct hunt *hunt)
{
    const struct moment read = hunt->catch->loss.parting.at[HERE];
    const struct target target = {moment_object(read), read.value->element.offset};
    if (!target.object)
        return false;
    struct catch *writer = is_buffer(hunt->comparison->replay->plan->entry, target.object)
                               ? catch_writer(hunt, target, &(uint64_t){0})
                               : search_writers(hunt, hunt->catch, target);
    if (!writer || !writer->loss.parting.sort) {
        catch_free(writer);
        return false;
    }
    writer->earlier = hunt->catch;
    writer->loss.has_tipped |= hunt->catch->loss.has_tipped;
    hunt->catch = writer;
    return true;
}

/* No order finds the writer of a pixel, but that is nearly always the work-item with its
 * coordinates. */
static struct catch *catch_pixel(struct hunt *hunt, const struct piece *image)
{
    const size_t *region = image->region;
    const size_t pixel =
        (size_t)hunt->target.offset / (image->end / region[0] / region[1] / region[2]);
    const uint64_t item[] = {pixel % region[0], pixel / region[0] % region[1],
                             pixel / region[0] / region[1]};
    return catch_item(hunt, item, hunt->target);
}

static void start_at(struct hunt *hunt, struct spot spot)
{
    const struct comparison *comparison = hunt->comparison;
    const cl_uint argument = comparison->difference.argument;
    const struct piece *piece = comparison->replay->memory.arguments[argument].piece;
    hunt->writers = 0;
    hunt->target = (struct target){comparison->replay->plan->entry->parameters.at[argument].name,
                                   (int64_t)spot.offset};
    hunt->catch = piece->is_image ? catch_pixel(hunt, piece)
                                  : catch_writer(hunt, hunt->target, &hunt->writers);
    for (int hops = 0; hops < MOST_HOPS && hunt->catch &&
                       hunt->catch->loss.parting.sort == PARTS_AT_READ && follow_read(hunt);)
        hops++;
}

/* If the first element's traces show nothing, another's may. */
void hunt_run(struct hunt *hunt)
{
    const struct differences *found = &hunt->comparison->difference.found;
    const struct spot spots[] = {found->first, found->largest, found->last};
    start_at(hunt, *spots);
    for (size_t i = 1; i < sizeof spots / sizeof *spots && !hunt->why_not && !hunt_has_parted(hunt);
         i++) {
        struct hunt other = *hunt;
        other.catch = NULL;
        if (spots[i].offset != spots[i - 1].offset)
            start_at(&other, spots[i]);
        const bool is_better = hunt_has_parted(&other);
        hunt_free(is_better ? hunt : &other);
        if (is_better)
            *hunt = other;
    }
}
