/* The race check for async copies. A copy is made by no work-item in particular, at some time
 * between its call and the wait for it. So it races with what the group did before the call with no
 * barrier since, which the shadow knows, and with what a work-item does before its own wait, for
 * which each work-item lists the copies that it has not waited for. */
#if CLASSERT_COPIES

CLASSERT_INLINE int classert_meets_copy(classert_context *cx, int is_local, ulong cell, uint kind,
                                        ulong *other)
{
    const classert_view *view = &cx->race.global_view;
    int found = 0;
    for (uint i = 0; i < cx->race.copy_count; i++) {
        const classert_copy *copy = &cx->race.copies[i];
        ulong distance = cell - copy->first_cell;
        if (copy->is_local == is_local && max(kind, copy->kind) > CLASSERT_ATOMIC_READ &&
            distance < copy->count * copy->step && distance % copy->step < copy->cells) {
            *other = upsample(classert_group_of(view, view->me),
                              copy->site << CLASSERT_LOCAL_ID_BITS | CLASSERT_COPIER);
            found = 1;
        }
    }
    return found;
}

/* One side of a copy. The group shares out its elements, between two barriers of ours. */
CLASSERT_OUT_OF_LINE void classert_watch_copy(classert_context *cx, uint site, uint path,
                                              int is_local, ulong address, ulong count, ulong step,
                                              uint bytes, uint kind)
{
    classert_race *race = &cx->race;
    classert_copy copy = {0, 0, 1, 1, site, path, cx->ticket, kind, is_local};
    int slot = count ? classert_find_slot(cx, is_local, ~0UL, address,
                                          ((count - 1) * step + 1) * bytes)
                     : -1;
    if (slot >= 0) {
        const classert_region *region = classert_region_at(cx, is_local, slot);
        const classert_view *view = CLASSERT_VIEW(cx, is_local);
        ulong offset = address - region->base;
        /* In a group of one, that work-item makes the copy. */
        ulong who = race->group_size > 1 ? view->me | view->local_mask : view->me;
        for (ulong i = race->local_id; i < count && !view->acquired; i += race->group_size)
            classert_enter_bytes(cx, site, path, is_local, region, offset + i * step * bytes, bytes,
                                 kind, classert_scalar(0), who);
        copy.first_cell = region->first_cell + (offset >> region->shift);
        copy.count = step ? count : 1;
        copy.cells = bytes >> region->shift;
        copy.step = max(step, 1UL) * copy.cells;
    }
    race->any_copy = 1;
    race->lost_copy |= cx->ticket == CLASSERT_ANY_TICKET;
    if (race->copy_count < CLASSERT_MOST_COPIES)
        race->copies[race->copy_count++] = copy;
    else
        race->lost_copy = 1;
}

/* A wait for `count` events. If their tickets are not known, it ends all copies. */
CLASSERT_OUT_OF_LINE void classert_wait(classert_context *cx, uint site, uint path,
                                        const __private uint *tickets, int count)
{
    classert_race *race = &cx->race;
    int missing = count > 0 && !race->any_copy;
    for (int n = 0; n < count; n++) {
        uint kept = 0, ticket = tickets ? tickets[n] : CLASSERT_ANY_TICKET;
        for (uint i = 0; ticket != CLASSERT_ANY_TICKET && i < race->copy_count; i++)
            if (race->copies[i].ticket != ticket && race->copies[i].ticket != CLASSERT_ANY_TICKET)
                race->copies[kept++] = race->copies[i];
        race->lost_copy |= ticket == CLASSERT_ANY_TICKET;
        missing |= !ticket || (kept == race->copy_count && !race->lost_copy);
        race->copy_count = kept;
    }
    if (missing)
        classert_race_fail(cx, site, path, 0, 0, 0, CLASSERT_NO_SUCH_EVENT, 0);
}

/* The side that a copy writes has one more site, after its own, for this. */
CLASSERT_OUT_OF_LINE void classert_race_leave(classert_context *cx)
{
    for (uint i = 0; i < cx->race.copy_count; i++)
        if (cx->race.copies[i].kind != CLASSERT_READ)
            classert_race_fail(cx, cx->race.copies[i].site + 1, cx->race.copies[i].path, 0, 0, 0,
                               CLASSERT_NEVER_WAITED, 0);
}

#endif
