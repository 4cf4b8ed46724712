/* Votes of a sub-group, which use its own functions. There are two ways, for the reason that
 * quirks.cl gives at CLASSERT_LANES_TAKE_TURNS.
 *
 * Where lanes take turns, a sub-group that splits runs apart, as a work-group does. Where sub-groups
 * are in step too, the whole work-group goes with it.
 *
 * Elsewhere a vote only notes the split, and each call after that counts who has come. The copy of
 * the code is never run, since Intel's CPU compiler may fail to vectorise a kernel that has one, and
 * then gives it sub-groups of one. */
#if CLASSERT_VOTES_IN_SUB_GROUPS

/* A vote would be the only barrier on a path that whole sub-groups may rightly avoid. */
#define CLASSERT_VOTES_ON_BLOCKS !CLASSERT_SUB_GROUPS_IN_STEP

/* How a sub-group has split, as a record says it. */
CLASSERT_INLINE uint classert_sub_group_split(ulong firsts, uint differing, uint form)
{
    uint count = differing && firsts && form != CLASSERT_SPLIT_WAYS
                     ? get_sub_group_size() - differing
                     : differing;
    return count << CLASSERT_SPLIT_SHIFT | CLASSERT_SUB_GROUP_VOTED | form;
}

CLASSERT_INLINE void classert_report_sub_group(classert_context *cx, uint site, uint path,
                                               uint apart, uint flags)
{
    classert_report_split(cx, site, path, apart, CLASSERT_SUB_GROUP_CALL | flags,
                          cx->split & CLASSERT_SUB_GROUP_VOTED ? get_sub_group_size()
                                                               : classert_group_size());
    cx->split = flags & CLASSERT_STRANDED ? cx->split | CLASSERT_STRANDED : 0;
    cx->state |= CLASSERT_MUTED;
}

/* Each way has these two. classert_sub_group_splits is the vote at a site, and returns whether the
 * work-item has to run apart. classert_sub_group_calls comes before a call that some may miss, and
 * returns whether to make it. The site after its own is for a call that is stranded. */
#if CLASSERT_LANES_TAKE_TURNS

CLASSERT_INLINE int classert_sub_group_splits(classert_context *cx, uint site, ulong value, uint form)
{
    ulong firsts = sub_group_broadcast(value, 0);
    cx->split = classert_sub_group_split(firsts, sub_group_reduce_add((uint)(value != firsts)), form);
#if CLASSERT_SUB_GROUPS_IN_STEP
    return classert_anyone(cx, value != firsts);
#else
    return cx->split >> CLASSERT_SPLIT_SHIFT != 0;
#endif
}

CLASSERT_INLINE int classert_sub_group_miss(classert_context *cx, uint site, uint path, uint apart,
                                            int needs_all, int exchanges)
{
    int has_split = cx->split & CLASSERT_SUB_GROUP_VOTED
                        ? cx->split >> CLASSERT_SPLIT_SHIFT != 0
                        : get_max_sub_group_size() >= classert_group_size();
    int is_fault = needs_all && has_split;
    int is_skipped = CLASSERT_SUB_GROUPS_IN_STEP ? exchanges : has_split || cx->state & CLASSERT_MUTED;
    cx->state |= is_skipped ? CLASSERT_SUPPRESSED : 0;
    if (is_fault || (is_skipped && !(cx->state & CLASSERT_MUTED)))
        classert_report_sub_group(cx, site + !is_fault, path, apart, is_fault ? 0 : CLASSERT_STRANDED);
    return !is_skipped;
}

#define classert_sub_group_calls(cx, site, path, apart, needs_all, exchanges) \
    (!(apart) || classert_sub_group_miss(cx, site, path, apart, needs_all, exchanges))

#else

/* A sub-group that is not all here has split before, and that is the split to name. */
CLASSERT_INLINE int classert_sub_group_splits(classert_context *cx, uint site, ulong value, uint form)
{
    enum { VOTER = 1 << 16 };
    ulong firsts = sub_group_broadcast(value, 0);
    uint tally = sub_group_reduce_add((uint)(VOTER + (value != firsts))), differing = tally % VOTER;
    int is_whole = tally / VOTER == get_sub_group_size();
    uint split = differing ? classert_sub_group_split(firsts, differing, form) : 0;
    cx->split = is_whole ? split : cx->split;
    cx->sub_group_vote = is_whole ? site : cx->sub_group_vote;
    return 0;
}

CLASSERT_INLINE int classert_sub_group_calls(classert_context *cx, uint site, uint path, uint apart,
                                             int needs_all, int exchanges)
{
    if (needs_all && CLASSERT_RARELY(apart || cx->split & CLASSERT_SUB_GROUP_VOTED) &&
        sub_group_reduce_add(1u) != get_sub_group_size())
        classert_report_sub_group(cx, site, path,
                                  apart ? apart : CLASSERT_APART(cx->sub_group_vote, 0), 0);
    return 1;
}

#endif

/* Reports each work-item whose argument of a collective is not that of its sub-group's first. */
CLASSERT_INLINE void classert_sub_group_agree(classert_context *cx, uint site, uint path,
                                              uint argument, ulong value)
{
    uint differs = value != sub_group_broadcast(value, 0), differing = sub_group_reduce_add(differs);
    if (CLASSERT_RARELY(differs))
        classert_fail(cx, site, path, CLASSERT_SPLIT_VALUES,
                      differing << CLASSERT_SPLIT_SHIFT | CLASSERT_SPLIT_ARGUMENT |
                          CLASSERT_SUB_GROUP_VOTED | CLASSERT_SUB_GROUP_CALL,
                      get_sub_group_size(), argument);
}

#endif
