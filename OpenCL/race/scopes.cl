/* The race check for atomics of a narrow scope. To a work-item outside that scope, such an atomic
 * is a plain access. So one that changes memory is also noted as something unlike itself, which any
 * later atomic from outside finds, whatever the holder is by then. */
#if defined(cl_khr_subgroups) || defined(cl_intel_subgroups) || defined(__opencl_c_subgroups)
#define CLASSERT_IS_NARROW(scope) \
    ((scope) == memory_scope_work_group || (scope) == memory_scope_sub_group)
#else
#define CLASSERT_IS_NARROW(scope) ((scope) == memory_scope_work_group)
#endif

#if CLASSERT_SCOPES

/* `step` is what follows from the atomic if all scopes are wide enough. Where there are sub-groups,
 * `other_item` says that the holder is of another sub-group, in this interval. */
CLASSERT_INLINE classert_step classert_judge_scopes(classert_step step, ulong old, ulong mine,
                                                    int other_group, int now, int other_item)
{
    enum { SHARED = 2 }; /* this far above a holder's scope is the one that its peer had too */
    const ulong group = CLASSERT_SCOPE(CLASSERT_GROUP_SCOPE);
    const ulong sub_group = CLASSERT_SUB_GROUPS ? group << 1 : 0;
    uint theirs = CLASSERT_KIND(old), own = CLASSERT_KIND(mine);
    int conflict = CLASSERT_IS_ATOMIC(theirs) && max(theirs, own) == CLASSERT_ATOMIC;
    ulong outside = other_group ? group : other_item ? sub_group : 0;
    ulong peer_outside =
        old & CLASSERT_PEER_GROUP ? group : now && old & CLASSERT_PEER ? sub_group : 0;
    ulong unlike = (mine & group ? CLASSERT_UNLIKE_BEFORE : 0) |
                   (mine & sub_group ? CLASSERT_UNLIKE_NOW : 0);
    if (conflict && ((old | mine) & outside || (old >> SHARED | mine) & peer_outside)) {
        classert_step race = {(old | mine) & outside ? CLASSERT_HOLDER : CLASSERT_ITS_PEER,
                              old, 0, 0};
        return race;
    }
    if (step.peer)
        step.next |= (old & mine & outside) << SHARED;
    if (own == CLASSERT_ATOMIC && unlike & ~step.next) {
        step.next |= unlike;
        step.unlike = mine;
    }
    return step;
}

#endif
