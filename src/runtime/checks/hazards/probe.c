#include "runtime/checks/hazards/probe.h"

#include "runtime/prepare/launch_inputs.h"

#include <string.h>

enum { MOST_TURNS = 1 << 24, WORK_PER_LOOK = 16 };

/* By the terms' numbers, for the latest look. */
static struct range ranges[MOST_FORMULA_TERMS];
static bool linear[MOST_FORMULA_TERMS];

static void note_input(struct probe *probe, int input)
{
    const struct launch_range *range = &probe->use->launch->range;
    const int geometry = input / 3, axis = input % 3;
    if (input >= FIRST_FIELD)
        return;
    if (input >= FIRST_TURN) {
        probe->all.last[3 + input - FIRST_TURN] = MOST_TURNS - 1;
        return;
    }
    if (geometry == GLOBAL_ID || geometry == LOCAL_ID || geometry == GROUP_ID)
        probe->all.last[axis] = range->global[axis] - 1;
    if (geometry != GLOBAL_ID && geometry != GLOBAL_SIZE && geometry != GLOBAL_OFFSET)
        probe->grouped |= 1U << axis;
}

static void assume_least_groups(struct probe *probe)
{
    const size_t *given = probe->use->launch->range.local;
    for (int axis = 0; axis < 3; axis++)
        probe->local[axis] = given[axis] ? given[axis] : 1;
}

void probe_start(struct probe *probe, const struct use *use, const struct formula_entry *formula,
                 long *work)
{
    const struct reach_entry *reach = use->launch->reach;
    bool needed[MOST_FORMULA_TERMS];
    probe->use = use;
    probe->formula = formula;
    probe->work = work;
    probe->all = (struct box){0};
    probe->grouped = probe->term_count = 0;
    assume_least_groups(probe);
    if (formula->offset < 0)
        return;
    memset(needed, 0, reach->terms.count);
    needed[formula->offset] = needed[formula->size] = needed[formula->given] = true;
    needed[formula->only] = needed[formula->sure] = true;
    for (size_t i = reach->terms.count; i--;)
        for (int operand = 0; needed[i] && operand < 3; operand++)
            needed[reach->terms.at[i].operand[operand]] = true;
    for (size_t i = 0; i < reach->terms.count; i++) {
        if (needed[i])
            probe->terms[probe->term_count++] = (uint16_t)i;
        if (needed[i] && reach->terms.at[i].op == TERM_INPUT)
            note_input(probe, (int)reach->terms.at[i].n);
    }
    *work -= (long)reach->terms.count / 8;
}

/* From OpenCL 2.0 on, the last group may be smaller. */
static wide size_of_group(wide group, wide local, wide global)
{
    return global - group * local < local ? global - group * local : local;
}

static struct range geometry_in(const struct probe *probe, const struct box *box, int input)
{
    const struct launch_range *range = &probe->use->launch->range;
    const int axis = input % 3;
    const uint64_t first = box->first[axis], last = box->last[axis], local = probe->local[axis];
    const wide offset = range->offset[axis], global = range->global[axis];
    switch (input / 3) {
    case GLOBAL_ID:
        return range_between(offset + first, offset + last);
    case LOCAL_ID:
        return first / local == last / local ? range_between(first % local, last % local)
                                             : range_between(0, local - 1);
    case GROUP_ID:
        return range_between(first / local, last / local);
    case GLOBAL_SIZE:
        return range_point(global);
    case LOCAL_SIZE:
        /* A formula that reads no id stands for the first work-item. */
        return range_between(size_of_group(last / local, local, global),
                             size_of_group(first / local, local, global));
    case GROUP_COUNT:
        return range_point((global + local - 1) / local);
    default:
        return range_point(offset);
    }
}

static struct range input_in(const struct probe *probe, const struct box *box, int input)
{
    const struct launch_inputs *launch = probe->use->launch;
    if (input < FIRST_TURN)
        return geometry_in(probe, box, input);
    if (input < FIRST_FIELD)
        return range_between(box->first[3 + input - FIRST_TURN], box->last[3 + input - FIRST_TURN]);
    return range_convert(range_point(launch->fields[input - FIRST_FIELD]),
                         launch->reach->fields.at[input - FIRST_FIELD].type);
}

static bool is_linear(const struct term *term, struct range result)
{
    const uint32_t a = term->operand[0], b = term->operand[1];
    if (range_is_point(result))
        return true;
    switch (term->op) {
    case TERM_INPUT:
        return term->n / 3 != LOCAL_SIZE;
    case TERM_ADD:
    case TERM_SUBTRACT:
        return linear[a] && linear[b];
    case TERM_MULTIPLY:
        return (linear[a] && range_is_point(ranges[b])) || (linear[b] && range_is_point(ranges[a]));
    case TERM_SHIFT_LEFT:
        return linear[a] && range_is_point(ranges[b]);
    case TERM_CONVERT:
    case TERM_NO_OVERFLOW:
    case TERM_MEET:
        return linear[a] && result.low == ranges[a].low && result.high == ranges[a].high;
    case TERM_REACHED:
        return linear[b];
    case TERM_JOIN:
        return range_is_empty(ranges[a]) ? linear[b] : range_is_empty(ranges[b]) && linear[a];
    default:
        return false;
    }
}

/* The use's bytes between two offsets from its pointer. */
static struct area clipped(const struct use *use, wide start, wide end)
{
    const wide low = use->area.start, high = low + use->area.width;
    start = start + use->origin < low ? low : start + use->origin;
    end = end + use->origin > high ? high : end + use->origin;
    return start < end ? area_in(use->area.storage, (uint64_t)start, (uint64_t)(end - start))
                       : (struct area){0};
}

struct sight probe_look(const struct probe *probe, const struct box *box)
{
    const struct formula_entry *formula = probe->formula;
    *probe->work -= WORK_PER_LOOK + probe->term_count;
    if (formula->offset < 0)
        return (struct sight){.area = probe->use->area, .is_only = true};
    for (const uint16_t *number = probe->terms; number < probe->terms + probe->term_count;
         number++) {
        const struct term *term = &probe->use->launch->reach->terms.at[*number];
        ranges[*number] = term->op == TERM_INPUT ? input_in(probe, box, (int)term->n)
                          : term->op == TERM_CONSTANT
                              ? range_point(term->n)
                              : term_apply(term, ranges[term->operand[0]], ranges[term->operand[1]],
                                           ranges[term->operand[2]]);
        linear[*number] = is_linear(term, ranges[*number]);
    }
    const struct range offset = ranges[formula->offset], size = ranges[formula->size];
    if (range_is_empty(offset) || range_is_empty(size) || size.high < 1)
        return (struct sight){0};
    const bool is_given = term_holds(ranges[formula->given]);
    const bool is_only = term_holds(ranges[formula->only]);
    const bool has_size = is_given && range_is_point(size);
    return (struct sight){
        .area =
            is_given ? clipped(probe->use, offset.low, offset.high + size.high) : probe->use->area,
        .is_only = is_only,
        .is_sure = is_only && size.low >= 1 && term_holds(ranges[formula->sure]),
        .is_exact = has_size && range_is_point(offset),
        .is_linear = has_size && linear[formula->offset] && !range_is_wild(offset)};
}

/* Goes on to the next size that the driver may pick: one that divides the range, and that the
 * device allows. After the last, it goes back to the first and returns false. */
static bool assume_next_groups(struct probe *probe)
{
    const struct launch_inputs *launch = probe->use->launch;
    uint64_t *local = probe->local;
    for (int axis = 0; axis < 3; axis++) {
        if (launch->range.local[axis] || !(probe->grouped >> axis & 1))
            continue;
        const uint64_t global = launch->range.global[axis];
        uint64_t most = launch->largest_group ? launch->largest_group : global;
        most /= local[(axis + 1) % 3] * local[(axis + 2) % 3];
        while (++local[axis] <= most && local[axis] <= global && *probe->work > 0) {
            if (global % local[axis] == 0)
                return true;
            *probe->work -= local[axis] % 4 == 0;
        }
        local[axis] = 1;
    }
    return false;
}

static struct box corner_of(const struct box *box)
{
    struct box corner = *box;
    memcpy(corner.last, corner.first, sizeof corner.last);
    return corner;
}

struct sight probe_confirm(struct probe *probe, const struct box *box)
{
    const struct box corner = corner_of(box);
    struct sight all = probe_look(probe, &corner);
    bool is_reached = all.area.width;
    while (assume_next_groups(probe)) {
        const struct sight one = probe_look(probe, &corner);
        is_reached &= one.area.width != 0;
        all.is_only &= one.is_only;
        all.is_sure &= one.is_sure;
        all.is_exact &= one.is_exact;
        if (one.area.start != all.area.start || one.area.width != all.area.width) {
            all.area = probe->use->area;
            all.is_exact = false;
        }
    }
    return is_reached && *probe->work > 0 ? all : (struct sight){0};
}

static bool is_regular(const struct probe *probe, const struct box *box)
{
    const struct sight sight = probe_look(probe, box);
    return sight.is_sure && sight.is_linear;
}

/* The offset one step from the first corner, where the access must be regular. */
static wide offset_at(const struct probe *probe, int axis, uint64_t step)
{
    struct box point = {0};
    point.first[axis] = point.last[axis] = step;
    probe_look(probe, &point);
    return ranges[probe->formula->offset].low;
}

/* Makes the box as long on one axis as it can be with the access still regular. */
static void lengthen(const struct probe *probe, struct box *box, int axis)
{
    uint64_t good = 0, bad = probe->all.last[axis] + 1;
    for (uint64_t tried = bad - 1; tried > good; tried = good + (bad - good) / 2) {
        box->last[axis] = tried;
        *(is_regular(probe, box) ? &good : &bad) = tried;
    }
    box->last[axis] = good;
}

/* How far the offset moves with each step on an axis, or 0 if it does not move evenly. A step to
 * the next work-group changes other ids than a step inside one does. */
static wide slope_of(const struct probe *probe, int axis, uint64_t last, wide origin)
{
    const uint64_t group = axis < 3 && probe->grouped >> axis & 1 ? probe->local[axis] : 1;
    const wide slope = last ? offset_at(probe, axis, 1) - origin : 0;
    return group <= last && offset_at(probe, axis, group) - origin != slope * group ? 0 : slope;
}

/* Starts with the first work-item's bytes, and adds each axis whose steps leave no gap. */
static struct area stretch_in_these_groups(const struct probe *probe)
{
    struct box box = {0};
    if (!is_regular(probe, &box))
        return (struct area){0};
    const wide origin = ranges[probe->formula->offset].low;
    wide start = origin, width = ranges[probe->formula->size].low, slopes[AXES];
    for (int axis = 0; axis < AXES; axis++) {
        struct box pair = {0};
        pair.last[axis] = 1;
        slopes[axis] = probe->all.last[axis] && is_regular(probe, &pair)
                           ? slope_of(probe, axis, 1, origin)
                           : 0;
    }
    for (int axis = 0; axis < AXES; axis++) {
        const wide slope = slopes[axis], step = slope < 0 ? -slope : slope;
        if (!step || step > width)
            continue;
        lengthen(probe, &box, axis);
        if (box.last[axis] && slope_of(probe, axis, box.last[axis], origin) != slope)
            box.last[axis] = probe->local[axis] - 1;
        start += slope < 0 ? slope * box.last[axis] : 0;
        width += step * box.last[axis];
        slopes[axis] = 0;
        axis = -1;
    }
    return clipped(probe->use, start, start + width);
}

struct area probe_stretch(struct probe *probe)
{
    struct area all = stretch_in_these_groups(probe);
    while (all.width && assume_next_groups(probe)) {
        const struct area one = stretch_in_these_groups(probe);
        all = area_first_shared(&all, &one);
    }
    assume_least_groups(probe);
    return *probe->work > 0 ? all : (struct area){0};
}
