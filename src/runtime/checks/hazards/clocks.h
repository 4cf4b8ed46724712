/* Vector clocks for the host's commands.
 *
 * Commands are dealt into lanes, so that each comes after all the earlier ones of its lane. An
 * in-order queue needs one lane, and an out-of-order queue one for each command that may be running
 * at once. A clock has a time for each lane, and stands for all the commands up to those times.
 * Times rise across all lanes, so a lane can go to another queue once its commands have ended.
 *
 * Everything in this folder needs the lock of lock.h, unless it says otherwise. */
#ifndef CLASSERT_RUNTIME_CHECKS_HAZARDS_CLOCKS_H
#define CLASSERT_RUNTIME_CHECKS_HAZARDS_CLOCKS_H

#include <stdbool.h>
#include <stdint.h>

enum { MOST_LANES = 256 };

/* One command. A time of 0 is none, and is in every clock. */
struct stamp {
    unsigned lane;
    uint64_t time;
};

struct clock {
    uint64_t at[MOST_LANES];
};

/* A clock that never changes, without the commands that had surely ended when it was made. */
struct moment {
    unsigned references, count;
    struct stamp stamps[];
};

static inline bool clock_has(const struct clock *clock, struct stamp stamp)
{
    return clock->at[stamp.lane] >= stamp.time;
}

void clock_copy(struct clock *clock, const struct clock *other);
void clock_add(struct clock *clock, struct stamp stamp);
void clock_add_clock(struct clock *clock, const struct clock *other);
void clock_add_moment(struct clock *clock, const struct moment *moment);

/* Adds only what `other` had by that time. */
void clock_add_until(struct clock *clock, const struct clock *other, uint64_t time);

/* Adds every command so far. */
void clock_add_all(struct clock *clock);

/* Adds every command of one context so far. */
void clock_add_context(struct clock *clock, const void *context);

/* NULL for lack of memory, which the other two accept. */
struct moment *moment_of(const struct clock *clock);
struct moment *moment_hold(struct moment *moment);
void moment_drop(struct moment *moment);

/* The commands whose end the host may know of, in any of its threads. They are no hazard to any
 * later one. Where we are in doubt, a command is added. */
extern struct clock may_have_ended;

/* The commands that have ended beyond doubt. */
extern struct clock surely_ended;

/* The latest time. This alone needs no lock. */
uint64_t clocks_now(void);

/* Stamps a new command that comes after `before`. `owner` is its queue's number, and `usual` the
 * lane of that queue's last command. With no lane free, the one that has been idle longest is taken
 * to have ended, and its commands are lost: surely_ended is no longer to be trusted about them. */
struct stamp stamp_command(const struct clock *before, uint64_t owner, const void *context,
                           unsigned usual);
bool stamp_is_lost(struct stamp stamp);

static inline bool stamp_has_surely_ended(struct stamp stamp)
{
    return clock_has(&surely_ended, stamp) && !stamp_is_lost(stamp);
}

/* A gate is a user event that commands wait for, and that the host has not set. What the host
 * learns before it sets it also comes before those commands, so their order is still open.
 * gate_close returns a time of 0 if there are too many. */
struct stamp gate_close(void);
void gate_open(struct stamp gate);
bool clock_is_gated(const struct clock *clock);
bool moment_is_gated(const struct moment *moment);

#endif
