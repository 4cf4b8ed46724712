/* What the race check does at a kernel's start, and wherever work-items put themselves in order. */
CLASSERT_INLINE void classert_start_view(classert_view *view, ulong me, uint local_bits,
                                         uint item_bits)
{
    view->me = me;
    view->local_mask = (1UL << local_bits) - 1;
    view->item_mask = (1UL << item_bits) - 1;
    view->unfenced = view->acquired = 0;
#if CLASSERT_SUB_GROUPS
    uint spare = max(CLASSERT_INTERVAL_END - (int)item_bits, 2);
    view->sub_interval_mask =
        ((1UL << (CLASSERT_GROUP_BARRIERS ? spare / 2 : spare - 1)) - 1) << item_bits;
#endif
}

CLASSERT_INLINE void classert_race_start(classert_context *cx, __global ulong *shadow, ulong cells,
                                         ulong group_cells, ulong share, uint group_items)
{
    classert_race *race = &cx->race;
    ulong groups = (ulong)get_num_groups(0) * get_num_groups(1) * get_num_groups(2);
    ulong group = classert_group_id();
    /* The last group may be smaller than the others. One id more than there are is for copies. */
    uint local_bits = 32 - clz(group_items ? group_items : classert_group_size());
    uint id = classert_local_id();
    classert_start_view(&race->global_view, group << local_bits | id, local_bits,
                        local_bits + 64 - (uint)clz(groups - 1));
    classert_start_view(&race->local_view, id, local_bits, local_bits);
#if CLASSERT_SUB_GROUPS
    classert_start_sub_group(race, id);
#endif
    race->shadow = shadow;
    race->cells = cells;
    race->group_cell = group_cells + group * share;
    race->group_flag = share ? race->group_cell + share - 1 : ULONG_MAX;
    race->local_sizes = (ulong)get_local_size(2) << 32 | get_local_size(1) << 16 | get_local_size(0);
    race->group_counts = upsample((uint)get_num_groups(1), (uint)get_num_groups(0));
#pragma unroll
    for (int slot = 0; slot < CLASSERT_GLOBALS; slot++)
        race->globals[slot].base = race->globals[slot].size = 0;
#pragma unroll
    for (int slot = 0; slot < CLASSERT_LOCALS; slot++)
        race->locals[slot].base = race->locals[slot].size = 0;
#pragma unroll
    for (int word = 0; word <= CLASSERT_TALLIES / 32; word++)
        race->raced[word] = race->racing[word] = 0;
#if CLASSERT_COPIES
    race->local_id = classert_local_id();
    race->group_size = classert_group_size();
    race->copy_count = race->any_copy = race->lost_copy = 0;
#endif
}

/* Local memory starts out as junk, so a shadow there has to be zeroed by the group itself. */
#if CLASSERT_SETTING_RACE
CLASSERT_OUT_OF_LINE void classert_zero_shadow(__local ulong *shadow, uint cells, uint id, uint items)
{
    for (uint i = id; (i & -CLASSERT_BANKS) < cells; i += items)
        shadow[i] = 0;
}

#define CLASSERT_START_LOCAL_SHADOW                                                            \
    __local ulong classert_local_shadow[CLASSERT_LOCAL_WORDS];                                 \
    classert_cx->race.local_shadow = CLASSERT_HIDE_LOCAL(classert_local_shadow);               \
    classert_zero_shadow(classert_cx->race.local_shadow,                                       \
                         (uint)classert_race_launch.word[CLASSERT_LOCAL_CELLS], classert_local_id(), \
                         classert_group_size());                                               \
    barrier(CLK_LOCAL_MEM_FENCE)
#else
#define CLASSERT_START_LOCAL_SHADOW
#endif

#define CLASSERT_RACE_ENTER                                                            \
    classert_race_start(classert_cx, classert_shadow,                                  \
                        classert_race_launch.word[CLASSERT_CELLS],                     \
                        classert_race_launch.word[CLASSERT_GROUP_CELLS],               \
                        classert_race_launch.word[CLASSERT_GROUP_SHARE],               \
                        (uint)classert_race_launch.word[CLASSERT_GROUP_ITEMS]);        \
    CLASSERT_START_LOCAL_SHADOW

CLASSERT_INLINE void classert_add_region(classert_region *region, ulong base, ulong size,
                                         ulong watch, uint id)
{
    region->base = base;
    region->size = watch ? size : 0;
    region->first_cell = CLASSERT_WATCH_CELL(watch);
    region->shift = CLASSERT_WATCH_SHIFT(watch);
    region->id = id;
}

/* The work-item has seen the value of an atomic, in a kernel that has fences or locks. What others
 * did before they set that value is in order with all that it does next. We do not know who they
 * were, so nothing that may have been released races with its later accesses. */
CLASSERT_INLINE int classert_acquire(classert_context *cx, int local_too)
{
    cx->race.global_view.acquired = 1;
    cx->race.local_view.acquired |= local_too;
    return 1;
}

/* A barrier passes that on to the whole group, by way of the group's flag. */
CLASSERT_CALLED void classert_before_barrier(classert_context *cx)
{
    classert_race *race = &cx->race;
    if (CLASSERT_HANDS_OVER && race->global_view.acquired && ~race->group_flag) {
        atomic_xchg((volatile __global uint *)(race->shadow + race->group_flag), 1u);
        mem_fence(CLK_GLOBAL_MEM_FENCE);
    }
}

/* Returns whether the state has no room to count any more barriers. */
CLASSERT_INLINE int classert_next_interval(classert_view *view, int fenced)
{
    ulong room = CLASSERT_INTERVAL(view);
    view->me += fenced && ~view->me & room ? CLASSERT_BELOW_INTERVAL(view) + 1 : 0;
#if CLASSERT_SUB_GROUPS
    view->me &= fenced ? ~view->sub_interval_mask : ~0UL;
#endif
    view->unfenced = !fenced;
    return !(~view->me & room);
}

CLASSERT_CALLED void classert_after_barrier(classert_context *cx, uint site, uint path,
                                            uint flags)
{
    classert_race *race = &cx->race;
    int local_fence = (flags & CLK_LOCAL_MEM_FENCE) != 0;
    int full = classert_next_interval(&race->local_view, local_fence) |
               classert_next_interval(&race->global_view, (flags & CLK_GLOBAL_MEM_FENCE) != 0);
    if (CLASSERT_RARELY(full))
        classert_fail(cx, site, path, 0, 0, 0, 0);
    if (CLASSERT_HANDS_OVER && ~race->group_flag)
        race->global_view.acquired |= *(volatile __global uint *)(race->shadow + race->group_flag);
    race->local_view.acquired &= !local_fence;
#pragma unroll
    for (int word = 0; word <= CLASSERT_TALLIES / 32; word++)
        race->racing[word] = 0;
}
