#include "runtime/checks/hazards/witness.h"

/* A dead end is a single work-item of which too little is known. The others are seldom better. */
enum { MOST_DEAD_ENDS = 16, DEEPEST = 192 };

/* One access in one box. With no probe, it is an area that is touched whole. */
struct side {
    struct probe *probe;
    struct box box;
    struct sight sight;
};

struct search {
    bool needs_no_sureness;
    int dead_ends;
    struct witness found;
};

static struct side side_in(struct probe *probe, const struct box *box)
{
    return (struct side){probe, *box, probe_look(probe, box)};
}

static struct side side_of_area(const struct area *area)
{
    return (struct side){
        .sight = {.area = *area, .is_only = true, .is_sure = true, .is_exact = true}};
}

static struct witness witness_of(const struct search *search, const struct sight *a,
                                 const struct sight *b)
{
    if (!a->area.width || !(search->needs_no_sureness ? a->is_only : a->is_sure) || !b->is_sure ||
        !b->is_exact)
        return (struct witness){0};
    if (a->is_exact)
        return (struct witness){area_first_shared(&a->area, &b->area), true};
    return (struct witness){area_covers(&b->area, &a->area) ? a->area : (struct area){0}, false};
}

static struct sight confirmed(const struct side *side)
{
    return side->probe ? probe_confirm(side->probe, &side->box) : side->sight;
}

/* Whether the first corners of the two boxes are a witness. */
static bool is_found(struct search *search, const struct side *a, const struct side *b)
{
    if (!witness_of(search, &a->sight, &b->sight).area.width)
        return false;
    const struct sight left = confirmed(a), right = confirmed(b);
    search->found = witness_of(search, &left, &right);
    return search->found.area.width;
}

static bool can_split(const struct side *side)
{
    bool can = false;
    for (int axis = 0; side->probe && axis < AXES; axis++)
        can |= side->box.first[axis] < side->box.last[axis];
    return can;
}

/* Halves the axis whose halves share the fewest bytes, which for rows of a matrix is the row. */
static void split(const struct side *whole, struct side halves[2])
{
    wide least = -1;
    for (int axis = AXES; axis-- && (least < 0 || least > whole->sight.area.width);) {
        struct box low = whole->box, high = whole->box;
        if (low.first[axis] == low.last[axis])
            continue;
        low.last[axis] = low.first[axis] + (low.last[axis] - low.first[axis]) / 2;
        high.first[axis] = low.last[axis] + 1;
        const struct side tried[2] = {side_in(whole->probe, &low), side_in(whole->probe, &high)};
        const wide bytes = (wide)tried[0].sight.area.width + tried[1].sight.area.width;
        if (least < 0 || bytes < least) {
            least = bytes;
            halves[0] = tried[0];
            halves[1] = tried[1];
        }
    }
}

static bool is_of_no_use(const struct search *search, const struct side *side, bool must_be_exact)
{
    return !can_split(side) &&
           (!(search->needs_no_sureness ? side->sight.is_only : side->sight.is_sure) ||
            (must_be_exact && !side->sight.is_exact));
}

/* Only `b` may be an area. */
static bool descend(struct search *search, const struct side *a, const struct side *b, int depth)
{
    if (*a->probe->work <= 0 || search->dead_ends >= MOST_DEAD_ENDS ||
        !area_first_shared(&a->sight.area, &b->sight.area).width)
        return false;
    if (is_found(search, a, b))
        return true;
    const bool splits_a =
        can_split(a) && (!can_split(b) || a->sight.area.width >= b->sight.area.width);
    if (is_of_no_use(search, a, b->probe) || is_of_no_use(search, b, true) ||
        !(splits_a || can_split(b)) || depth == DEEPEST) {
        search->dead_ends++;
        return false;
    }
    struct side halves[2];
    split(splits_a ? a : b, halves);
    for (const struct side *half = halves; half < halves + 2; half++)
        if (descend(search, splits_a ? half : a, splits_a ? b : half, depth + 1))
            return true;
    return false;
}

static struct witness find(struct probe *probe, struct side other, bool needs_no_sureness)
{
    struct search search = {.needs_no_sureness = needs_no_sureness};
    const struct side own = side_in(probe, &probe->all);
    descend(&search, &own, &other, 0);
    return search.found;
}

struct witness witness_in_area(struct probe *probe, const struct area *area)
{
    return find(probe, side_of_area(area), false);
}

struct witness witness_of_two(struct probe *probe, struct probe *other)
{
    return find(probe, side_in(other, &other->all), false);
}

bool witness_may_reach(struct probe *probe)
{
    return find(probe, side_of_area(&probe->use->area), true).area.width;
}
