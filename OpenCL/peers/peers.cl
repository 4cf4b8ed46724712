/* Broadcasts and shuffles. src/instrument/checks/peers/peers.h says how a twin uses these. */

/* Whether the work-item of this id, if there is one, has come here together with the caller. A
 * ballot could say so too, but may crash Intel's CPU compiler. */
CLASSERT_INLINE int classert_peer_has_come(uint id)
{
#if defined(cl_khr_subgroup_non_uniform_arithmetic) && !CLASSERT_LANES_TAKE_TURNS
    return sub_group_non_uniform_reduce_or(1UL << get_sub_group_local_id() % 64) >> id % 64 & 1;
#else
    return 1;
#endif
}

/* `all_come` says that the function is one which the whole sub-group has to call. */
CLASSERT_INLINE classert_lack classert_lack_of(uint site, uint path, uint id, int all_come,
                                               int may_be_far)
{
    uint exists = id < get_sub_group_size();
    uint is_there = all_come ? exists : exists & classert_peer_has_come(id);
    uint far = may_be_far && id >= get_max_sub_group_size() ? CLASSERT_PEER_IS_FAR : 0;
    return (classert_lack)(is_there ? 0 : site + 1, path, id, exists | far);
}

CLASSERT_INLINE classert_lack classert_lack_if_far(classert_lack lack)
{
    return (classert_lack)(lack.w & CLASSERT_PEER_IS_FAR ? lack.x : 0, lack.y, lack.z, lack.w);
}

/* Intel's relative shuffles go on into a second value, which lies beside the first. */
CLASSERT_INLINE uint classert_peer_of_two(uint id, int below)
{
    uint width = get_max_sub_group_size(), wrapped = below ? id + width : id - width;
    return wrapped < width ? wrapped : id;
}

CLASSERT_INLINE classert_lack classert_either_lack(classert_lack first, classert_lack second)
{
    return select(second, first, (int4)(-(first.x != 0)));
}

CLASSERT_CALLED void classert_report_lack(classert_context *cx, uint site, uint path, uint id,
                                          uint exists, uint size)
{
    if (CLASSERT_RARELY(site))
        classert_fail(cx, site - 1, path, CLASSERT_PEER_VALUES, (int)id, size, exists);
}

CLASSERT_INLINE void classert_use_lack(classert_context *cx, classert_lack lack)
{
    classert_report_lack(cx, lack.x, lack.y, lack.z, lack.w & 1, get_sub_group_size());
}
