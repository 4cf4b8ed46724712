/* Votes of a sub-group, which use its own functions and no memory. quirks.cl says why PoCL differs. */
#if CLASSERT_VOTES_IN_SUB_GROUPS

/* A vote would be the only barrier on a path that whole sub-groups may rightly avoid. */
#define CLASSERT_VOTES_ON_BLOCKS !CLASSERT_SUB_GROUPS_IN_STEP

/* Whether the work-item has to run apart, because of how its sub-group splits over a value. */
CLASSERT_INLINE int classert_sub_group_splits(classert_context *cx, ulong value, uint form)
{
    ulong firsts = sub_group_broadcast(value, 0);
    uint differing = sub_group_reduce_add((uint)(value != firsts));
    uint count = differing && firsts && form != CLASSERT_SPLIT_WAYS
                     ? get_sub_group_size() - differing
                     : differing;
    cx->split = count << CLASSERT_SPLIT_SHIFT | CLASSERT_SUB_GROUP_VOTED | form;
#if CLASSERT_SUB_GROUPS_IN_STEP
    return classert_anyone(cx, value != firsts);
#else
    return differing != 0;
#endif
}

/* Whether a work-item that runs apart is here without some of its sub-group. After a vote of the
 * whole work-group, that can be told only by counting who has come. */
CLASSERT_INLINE int classert_lacks_company(classert_context *cx)
{
#if CLASSERT_SUB_GROUPS_IN_STEP
    int after_group_vote = get_max_sub_group_size() >= classert_group_size();
#else
    int after_group_vote = sub_group_reduce_add(1u) != get_sub_group_size();
#endif
    return cx->split & CLASSERT_SUB_GROUP_VOTED ? cx->split >> CLASSERT_SPLIT_SHIFT != 0
                                                : after_group_vote;
}

/* For a sub-group's function that a work-item reaches while it runs apart. Returns whether to make
 * the call. The site after `site` is for a call that is skipped although it may be right. */
CLASSERT_INLINE int classert_sub_group_miss(classert_context *cx, uint site, uint path, uint apart,
                                            int needs_all, int exchanges)
{
    int is_skipped = CLASSERT_SUB_GROUPS_IN_STEP && exchanges;
    int is_fault = needs_all && classert_lacks_company(cx);
    if (is_skipped)
        cx->state |= CLASSERT_SUPPRESSED;
    if (is_fault || (is_skipped && !(cx->state & CLASSERT_MUTED))) {
        classert_report_split(cx, site + !is_fault, path, apart,
                              CLASSERT_SUB_GROUP_CALL | (is_fault ? 0 : CLASSERT_STRANDED),
                              cx->split & CLASSERT_SUB_GROUP_VOTED ? get_sub_group_size()
                                                                   : classert_group_size());
        cx->split = is_fault ? 0 : cx->split | CLASSERT_STRANDED;
        cx->state |= CLASSERT_MUTED;
    }
    return !is_skipped;
}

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
