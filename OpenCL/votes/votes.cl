/* Votes of a work-group, and the barrier check. src/instrument/checks/barriers/barriers.h says how
 * a twin uses them. */

#define CLASSERT_BORROWS_BALLOT (CLASSERT_BORROWS_VARIABLE || CLASSERT_SETTING_BARRIER)

/* The value of classert_apart after the vote at a site. `last` says that no work-item waits for the
 * group again once it has met. */
#define CLASSERT_APART(site, last) (((site) + 1) << 1 | (last))

/* The words of local memory that a group votes with. Votes use the two counts in turn, so that one
 * can be cleared while the other is still being read. */
enum {
    CLASSERT_FIRSTS_LOW,
    CLASSERT_FIRSTS_HIGH,
    CLASSERT_BALLOT_COUNTS,
    CLASSERT_BALLOT_WORDS = 4
};

CLASSERT_INLINE void classert_enter_votes(classert_context *cx, __local uchar *memory)
{
    cx->ballot = (__local uint *)(memory + -(size_t)memory % sizeof(uint));
    cx->votes = cx->split = 0;
#if CLASSERT_VOTES_IN_SUB_GROUPS
    cx->sub_group_vote = 0;
#endif
}

#define CLASSERT_OWN_BALLOT                              \
    __local uint classert_ballot[CLASSERT_BALLOT_WORDS]; \
    classert_enter_votes(classert_cx, (__local uchar *)classert_ballot)

/* How many of the group have another value than its first work-item, which `firsts` is set to. The
 * whole group must call this, and each gets the same answer.
 *
 * Where a kernel has no local memory to spare, the ballot lies in one of its own objects. The
 * group then stops before the vote and after it, while the first work-item swaps those words. */
CLASSERT_INLINE uint classert_differing(classert_context *cx, ulong value, ulong *firsts)
{
    CLASSERT_READ_ONCE __local uint *ballot = cx->ballot,
                                    *count = ballot + CLASSERT_BALLOT_COUNTS + cx->votes++ % 2;
    int is_first = !(get_local_id(0) | get_local_id(1) | get_local_id(2));
#if CLASSERT_BORROWS_BALLOT
    uint4 borrowed = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (is_first)
        borrowed = vload4(0, cx->ballot);
#endif
    if (is_first) {
        ballot[CLASSERT_FIRSTS_LOW] = (uint)value;
        ballot[CLASSERT_FIRSTS_HIGH] = (uint)(value >> 32);
        *count = 1;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    *firsts = (ulong)ballot[CLASSERT_FIRSTS_HIGH] << 32 | ballot[CLASSERT_FIRSTS_LOW];
    if (CLASSERT_RARELY(value != *firsts))
        atomic_inc(count);
    barrier(CLK_LOCAL_MEM_FENCE);
    /* The count starts at 1 for llvmpipe, whose lanes beyond a group's size read 0. They must not
     * stay in a loop after a split, since their turns would overwrite the others' values. */
    uint differing = *count - 1;
#if CLASSERT_BORROWS_BALLOT
    barrier(CLK_LOCAL_MEM_FENCE);
    if (is_first)
        vstore4(borrowed, 0, cx->ballot);
    barrier(CLK_LOCAL_MEM_FENCE);
#endif
    return differing;
}

/* Whether any work-item of the group has the wish. */
CLASSERT_INLINE int classert_anyone(classert_context *cx, int wish)
{
    ulong firsts;
    return (classert_differing(cx, wish != 0, &firsts) | firsts) != 0;
}

/* Whether the group splits over a value. Keeps how, for classert_miss. */
CLASSERT_INLINE int classert_splits(classert_context *cx, ulong value, uint form)
{
    ulong firsts;
    uint differing = classert_differing(cx, value, &firsts);
    uint count =
        firsts && form != CLASSERT_SPLIT_WAYS ? classert_group_size() - differing : differing;
    cx->split = count << CLASSERT_SPLIT_SHIFT | form;
    return differing != 0;
}

/* Reports the work-item's first call since the vote that split its group. `voters` made the vote. */
CLASSERT_INLINE void classert_report_split(classert_context *cx, uint site, uint path, uint apart,
                                           uint flags, uint voters)
{
    /* A stranded call may be no fault, so it must not hide one that follows. */
    if (CLASSERT_VOTES_IN_SUB_GROUPS && cx->split & CLASSERT_STRANDED)
        cx->state &= ~CLASSERT_MUTED;
    uint how = (cx->split & ~CLASSERT_STRANDED) | flags;
    if (cx->split && classert_fail(cx, site, path, CLASSERT_SPLIT_VALUES, how, voters, 0))
        classert_claimed(cx->log, cx->state)[CLASSERT_PATH] |= (ulong)(apart >> 1) << 32;
}

/* Reports the first collective that a work-item reaches while its group is apart. Returns whether
 * to make the call all the same. */
CLASSERT_INLINE int classert_miss(classert_context *cx, uint site, uint path, uint apart)
{
    int waits = CLASSERT_BARRIERS_IGNORE_ENDED && apart & 1;
    if (!waits)
        cx->state |= CLASSERT_SUPPRESSED;
    classert_report_split(cx, site, path, apart, 0, classert_group_size());
    cx->split = 0;
    /* Races and unwritten values would now follow from the skipped call. */
    if (!waits)
        cx->state |= CLASSERT_MUTED;
    return waits;
}

/* Reports each work-item whose argument of a collective is not that of the group's first. */
CLASSERT_INLINE void classert_agree(classert_context *cx, uint site, uint path, uint argument,
                                    ulong value)
{
    ulong firsts;
    uint differing = classert_differing(cx, value, &firsts);
    if (CLASSERT_RARELY(value != firsts))
        classert_fail(cx, site, path, CLASSERT_SPLIT_VALUES,
                      differing << CLASSERT_SPLIT_SHIFT | CLASSERT_SPLIT_ARGUMENT,
                      classert_group_size(), argument);
}
