#include "runtime/checks/hazards/clocks.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

/* The other lanes are left for commands. */
enum { MOST_GATES = MOST_LANES / 2 };

struct clock may_have_ended, surely_ended;

static struct lane {
    uint64_t last, owner;
    const void *context;
    bool is_gate;
} lanes[MOST_LANES];
static unsigned lane_count, gate_count; /* no clock has a time past lane_count */
static atomic_uint_least64_t now;
static struct clock lost;

void clock_copy(struct clock *clock, const struct clock *other)
{
    memcpy(clock->at, other->at, lane_count * sizeof *clock->at);
}

void clock_add(struct clock *clock, struct stamp stamp)
{
    if (!clock_has(clock, stamp))
        clock->at[stamp.lane] = stamp.time;
}

void clock_add_clock(struct clock *clock, const struct clock *other)
{
    for (unsigned lane = 0; lane < lane_count; lane++)
        clock_add(clock, (struct stamp){lane, other->at[lane]});
}

void clock_add_until(struct clock *clock, const struct clock *other, uint64_t time)
{
    for (unsigned lane = 0; lane < lane_count; lane++)
        clock_add(clock, (struct stamp){lane, other->at[lane] < time ? other->at[lane] : time});
}

void clock_add_moment(struct clock *clock, const struct moment *moment)
{
    for (unsigned i = 0; i < moment->count; i++)
        clock_add(clock, moment->stamps[i]);
}

static struct stamp last_of(unsigned lane)
{
    return (struct stamp){lane, lanes[lane].last};
}

void clock_add_all(struct clock *clock)
{
    for (unsigned lane = 0; lane < lane_count; lane++)
        clock_add(clock, last_of(lane));
}

void clock_add_context(struct clock *clock, const void *context)
{
    for (unsigned lane = 0; lane < lane_count; lane++)
        if (lanes[lane].context == context)
            clock_add(clock, last_of(lane));
}

struct moment *moment_of(const struct clock *clock)
{
    unsigned count = 0;
    for (unsigned lane = 0; lane < lane_count; lane++)
        count += clock->at[lane] > surely_ended.at[lane];
    struct moment *moment = malloc(sizeof *moment + count * sizeof *moment->stamps);
    if (!moment)
        return NULL;
    *moment = (struct moment){.references = 1};
    for (unsigned lane = 0; lane < lane_count; lane++)
        if (clock->at[lane] > surely_ended.at[lane])
            moment->stamps[moment->count++] = (struct stamp){lane, clock->at[lane]};
    return moment;
}

struct moment *moment_hold(struct moment *moment)
{
    if (moment)
        moment->references++;
    return moment;
}

void moment_drop(struct moment *moment)
{
    if (moment && !--moment->references)
        free(moment);
}

uint64_t clocks_now(void)
{
    return atomic_load_explicit(&now, memory_order_relaxed);
}

bool stamp_is_lost(struct stamp stamp)
{
    return stamp.time && clock_has(&lost, stamp);
}

static unsigned free_lane(void)
{
    unsigned idlest = MOST_LANES;
    for (unsigned lane = 0; lane < lane_count; lane++) {
        if (lanes[lane].is_gate)
            continue;
        if (clock_has(&may_have_ended, last_of(lane)))
            return lane;
        if (idlest == MOST_LANES || lanes[lane].last < lanes[idlest].last)
            idlest = lane;
    }
    if (lane_count < MOST_LANES)
        return lane_count++;
    clock_add(&lost, last_of(idlest));
    clock_add(&may_have_ended, last_of(idlest));
    return idlest;
}

static struct stamp extend(unsigned lane, uint64_t owner, const void *context)
{
    lanes[lane] = (struct lane){.last = clocks_now() + 1, .owner = owner, .context = context};
    atomic_store_explicit(&now, lanes[lane].last, memory_order_relaxed);
    return last_of(lane);
}

/* A command never extends another queue's lane, which that queue would then have to replace. */
static bool can_extend(unsigned lane, const struct clock *before, uint64_t owner)
{
    return lanes[lane].owner == owner && clock_has(before, last_of(lane));
}

struct stamp stamp_command(const struct clock *before, uint64_t owner, const void *context,
                           unsigned usual)
{
    if (can_extend(usual, before, owner))
        return extend(usual, owner, context);
    for (unsigned lane = 0; lane < lane_count; lane++)
        if (can_extend(lane, before, owner))
            return extend(lane, owner, context);
    return extend(free_lane(), owner, context);
}

struct stamp gate_close(void)
{
    if (gate_count == MOST_GATES)
        return (struct stamp){0};
    struct stamp gate = extend(free_lane(), 0, NULL);
    lanes[gate.lane].is_gate = true;
    gate_count++;
    return gate;
}

void gate_open(struct stamp gate)
{
    lanes[gate.lane].is_gate = false;
    gate_count--;
    clock_add(&may_have_ended, gate);
}

static bool is_closed_gate(struct stamp stamp)
{
    return lanes[stamp.lane].is_gate && stamp.time == lanes[stamp.lane].last;
}

bool clock_is_gated(const struct clock *clock)
{
    for (unsigned lane = 0; gate_count && lane < lane_count; lane++)
        if (is_closed_gate((struct stamp){lane, clock->at[lane]}))
            return true;
    return false;
}

bool moment_is_gated(const struct moment *moment)
{
    for (unsigned i = 0; moment && i < moment->count; i++)
        if (is_closed_gate(moment->stamps[i]))
            return true;
    return false;
}
