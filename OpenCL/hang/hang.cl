/* With --timeout, a loop polls the host's order once in many turns, and ends when its launch is
 * told to stop. The work-item then runs on to the kernel's end as usual.
 *
 * Every loop that is running at that moment is cut, but most are not stuck: think of a short loop
 * inside an endless one. So the host warns some time before it stops a launch. The first loop to be
 * cut that was entered before the warning is the stuck one. */

typedef struct {
    uint turns; /* since the loop was entered */
    uint flags;
} classert_loop;

enum {
    CLASSERT_STOPS_SEEN = 3, /* how many polls have found the order to stop */
    CLASSERT_ENTERED_EARLY = 4,
    CLASSERT_CUT = 8,
    CLASSERT_TO_RECORD = 16,
};

/* A group must leave a loop with a barrier together, but the order may arrive when only some of its
 * work-items have polled. So those mark the next poll for the group, and all leave at that one. If
 * other groups keep overwriting the mark, or the barrier is never reached, a count decides. */
CLASSERT_INLINE int classert_group_leaves(volatile __global uint *mark, uint turns, uint period,
                                          uint flags)
{
    if (*mark == turns || (flags & CLASSERT_STOPS_SEEN) == CLASSERT_STOPS_SEEN)
        return 1;
    *mark = turns + period;
    return 0;
}

/* A driver may hold back the host's write to the log, so the host puts its order in the bell too.
 * That is slow to read, so only one poll in many does, and passes the order on to the others.
 * Such reads queue up, so a work-item leaves it to one that is already at it. */
enum { CLASSERT_POLLS_PER_RELAY = 64 };

CLASSERT_INLINE void classert_relay(volatile __global uint *log, volatile __global uint *bell,
                                    uint launch, uint known)
{
    if (log[CLASSERT_RELAYING] || atomic_xchg(log + CLASSERT_RELAYING, 1))
        return;
    uint order = bell[CLASSERT_ORDER];
    if (order != known && (order | 1) == CLASSERT_ORDER_FOR(launch, 1))
        atomic_cmpxchg(log + CLASSERT_ORDER, known, order);
    atomic_xchg(log + CLASSERT_RELAYING, 0);
}

/* Returns the loop's new flags. `mark` is the position of the group's in the log, or 0 for a loop
 * with no barrier. */
CLASSERT_OUT_OF_LINE uint classert_poll(volatile __global uint *log, volatile __global uint *bell,
                                        uint launch, uint mark, uint turns, uint period, uint flags)
{
    uint order = log[CLASSERT_ORDER];
    if (order != CLASSERT_ORDER_FOR(launch, 1)) {
        if (log[CLASSERT_RUNNING] != launch)
            log[CLASSERT_RUNNING] = bell[CLASSERT_RUNNING] = launch;
        if ((turns & (period * CLASSERT_POLLS_PER_RELAY - 1)) == 0)
            classert_relay(log, bell, launch, order);
        return order == CLASSERT_ORDER_FOR(launch, 0) ? flags : flags | CLASSERT_ENTERED_EARLY;
    }
    if (mark && !classert_group_leaves(log + mark, turns, period, flags))
        return flags + 1;
    volatile __global uint *claim =
        log + (flags & CLASSERT_ENTERED_EARLY ? CLASSERT_STUCK_CLAIM : CLASSERT_GUESS_CLAIM);
    int is_first = *claim != launch && atomic_xchg(claim, launch) != launch;
    return flags | CLASSERT_CUT | (is_first ? CLASSERT_TO_RECORD : 0);
}

/* Whether a loop takes another turn. `period` is a power of two. The loop has two sites: the
 * first if it is stuck, and the second if it only happened to be the first that was cut. */
CLASSERT_CALLED bool classert_in_time(classert_context *cx, uint site, uint path,
                                     classert_loop *loop, uint period, int has_barrier, bool test)
{
    if (!test)
        return 0;
    if (!CLASSERT_RARELY(++loop->turns % period == 0))
        return 1;
    uint group = CLASSERT_GROUP_OF(cx);
    uint mark = has_barrier ? CLASSERT_MARKS + (61 * group + site) % CLASSERT_MARK_COUNT : 0;
    uint flags =
        classert_poll(cx->log, cx->bell, (uint)cx->launch, mark, loop->turns, period, loop->flags);
    loop->flags = flags & (CLASSERT_STOPS_SEEN | CLASSERT_ENTERED_EARLY);
    if (!(flags & CLASSERT_CUT))
        return 1;
    if (flags & CLASSERT_TO_RECORD) {
        uint is_stuck = (flags & CLASSERT_ENTERED_EARLY) != 0;
        cx->state &= ~CLASSERT_MUTED;
        classert_fail(cx, site + !is_stuck, path, CLASSERT_HANG_VALUES, is_stuck, 0, 0);
    }
    cx->state |= CLASSERT_MUTED;
    return 0;
}
