/* How the race check enters an access in its cells, by the rules of race.cl, and records a race. */

/* Values that differ only within CLASSERT_HASH_BITS neighbouring bits never have the same hash. */
CLASSERT_INLINE ulong classert_hash(ulong bits)
{
    enum { STEP = CLASSERT_HASH_BITS };
    bits ^= bits >> 3 * STEP;
    return (bits ^ bits >> STEP ^ bits >> 2 * STEP) & ((1 << STEP) - 1);
}

/* What an access stores. A scalar is in `bits`. Anything else is at `bytes`, and then `bits` has a
 * bit for each of its first 64 bytes that is no padding, or all bits if it has none at all. */
typedef struct {
    ulong bits;
    const __private uchar *bytes;
    int is_scalar;
} classert_stored;

CLASSERT_INLINE classert_stored classert_scalar(ulong bits)
{
    classert_stored stored = {bits, 0, 1};
    return stored;
}

CLASSERT_INLINE classert_stored classert_bytes(const __private void *bytes, ulong meaningful)
{
    classert_stored stored = {meaningful, (const __private uchar *)bytes, 0};
    return stored;
}

CLASSERT_INLINE ulong classert_stored_at(classert_stored stored, uint at, uint granule)
{
    if (stored.is_scalar)
        return stored.bits >> 8 * at & ~0UL >> (64 - 8 * granule);
    ulong bits = 0;
    for (uint i = at; i < at + granule; i++)
        if (i < 64 ? stored.bits >> i & 1 : !~stored.bits)
            bits |= (ulong)stored.bytes[i] << 8 * (i - at);
    return bits;
}

CLASSERT_INLINE void classert_take_notes(const classert_view *view, int is_local,
                                         classert_cell cell, classert_step step)
{
    if (step.peer)
        CLASSERT_NOTE(is_local, cell, CLASSERT_PEER_NOTE, = classert_note_of(view, step.peer));
    if (step.unlike || (step.peer && step.next & CLASSERT_PEER_GROUP))
        CLASSERT_NOTE(is_local, cell, CLASSERT_UNLIKE_NOTE,
                      = step.unlike ? classert_note_of(view, step.unlike)
                                    : classert_group_of(view, step.peer));
    /* Unless the holder writes, the first to race may need this note, with no barrier since. A state
     * in local memory could overtake any note in global memory. */
    if (is_local ? CLASSERT_SETTING_RACE & CLASSERT_GLOBAL_NOTES && step.peer | step.unlike
                 : step.unlike && CLASSERT_KIND(step.next) < CLASSERT_WRITE)
        mem_fence(CLK_GLOBAL_MEM_FENCE);
}

/* What came of an access. `other` is as classert_record_race takes it, but has no group in local
 * memory. */
typedef struct {
    ulong other;
    uint races; /* 0, or 1 + the first byte that does */
    int has_peer;
} classert_outcome;

CLASSERT_INLINE int classert_has_peer(ulong state)
{
    return (state & (CLASSERT_PEER | CLASSERT_PEER_GROUP | CLASSERT_LANE_PEER)) != 0;
}

/* Deals with the commonest accesses to a cell, and returns whether this was one. *old gets the state
 * that is left, or 0 if that is `mine`. */
CLASSERT_INLINE int classert_enter_quickly(const classert_view *view, int is_local,
                                           classert_cell cell, ulong *old, ulong mine, uint kind)
{
    /* Most global stores are the first access to their cell, which saves reading it. */
    *old = !is_local && kind >= CLASSERT_WRITE ? 0 : classert_state_of(is_local, cell);
    /* Most often there is no holder, or in local memory only one that is in order with this access. */
    if ((!*old || (is_local && (!!((*old ^ mine) & CLASSERT_INTERVAL(view)) |
                                classert_takes_over(view, *old, mine, kind)))) &&
        !(CLASSERT_SCOPES && kind == CLASSERT_ATOMIC && mine & CLASSERT_SCOPE(CLASSERT_GROUP_SCOPE)) &&
        classert_swap(is_local, cell, old, mine)) {
        *old = 0;
        return 1;
    }
    return CLASSERT_READS_WHOLE && classert_adds_nothing(view, *old, mine, kind);
}

/* Deals with any other. `old` is the state that was seen last. */
CLASSERT_INLINE classert_outcome classert_settle(const classert_view *view, int is_local,
                                                 classert_cell cell, ulong old, ulong mine, uint kind)
{
    enum { MOST_TRIES = 4096 };
    classert_step step;
    int settled, tries = 0;
    do {
        step = classert_judge(view, is_local, old, mine, kind);
        if (step.next != old)
            classert_take_notes(view, is_local, cell, step);
        settled = (CLASSERT_READS_WHOLE && step.next == old) ||
                  classert_swap(is_local, cell, &old, step.next);
    } while (!settled & (++tries < MOST_TRIES)); /* one exit: see quirks.cl */
    classert_outcome outcome = {0, settled && step.races_with, classert_has_peer(step.next)};
    if (!CLASSERT_RARELY(outcome.races))
        return outcome;
    uint group = classert_group_of(view, old), note = classert_note_of(view, old);
    if (step.races_with != CLASSERT_HOLDER)
        note = CLASSERT_NOTE(is_local, cell, step.races_with == CLASSERT_ITS_UNLIKE, + 0);
    if (step.races_with == CLASSERT_ITS_PEER && old & CLASSERT_PEER_GROUP)
        group = CLASSERT_NOTE(is_local, cell, CLASSERT_UNLIKE_NOTE, + 0);
    outcome.other = upsample(group, note);
    return outcome;
}

/* The state for the granule that starts at this byte of an access. */
CLASSERT_INLINE ulong classert_state_for(ulong who, uint kind, classert_stored stored, uint at,
                                         uint granule)
{
    if (kind != CLASSERT_WRITE)
        return who;
    return who | classert_hash(classert_stored_at(stored, at, granule)) << CLASSERT_HASH_SHIFT;
}

/* Enters an access in all of its cells, from number `first` on. */
CLASSERT_INLINE classert_outcome classert_enter_cells(const classert_view *view, int is_local,
                                                      classert_cell start, ulong first, uint shift,
                                                      uint bytes, ulong who, classert_stored stored)
{
    const uint kind = CLASSERT_KIND(who);
    classert_outcome all = {0, 0, 0};
#pragma unroll 1
    for (uint i = 0; i < (bytes + (1u << shift) - 1) >> shift; i++) {
        classert_cell cell = classert_cell_after(start, first + i);
        ulong old, mine = classert_state_for(who, kind, stored, i << shift, 1u << shift);
        if (classert_enter_quickly(view, is_local, cell, &old, mine, kind)) {
            all.has_peer |= classert_has_peer(old);
            continue;
        }
        classert_outcome outcome = classert_settle(view, is_local, cell, old, mine, kind);
        all.has_peer |= outcome.has_peer;
        if (outcome.races && !all.races) {
            all.races = 1 + (i << shift);
            all.other = outcome.other;
        }
    }
    return all;
}

/* One copy of that for each memory. It takes only scalars, so that the context can stay in
 * registers. */
#if CLASSERT_SPLITS_LONG_TESTS
#if CLASSERT_SETTING_RACE
#define CLASSERT_AND_LOCAL(word) , word
#else
#define CLASSERT_AND_LOCAL(word)
#endif
#define CLASSERT_ENTER_IN(name, is_local)                                                          \
    CLASSERT_OUT_OF_LINE classert_outcome name(                                                    \
        ulong local_mask, ulong item_mask, uint acquired, __global ulong *word,                    \
        ulong cells CLASSERT_AND_LOCAL(__local ulong *local_word), ulong first, uint shift,        \
        uint bytes, ulong who, ulong bits, const __private uchar *data, int is_scalar)             \
    {                                                                                              \
        classert_view view = {0, local_mask, item_mask, 0, acquired};                              \
        classert_stored stored = {bits, data, is_scalar};                                          \
        classert_cell start = {word, cells CLASSERT_AND_LOCAL(local_word)};                        \
        return classert_enter_cells(&view, is_local, start, first, shift, bytes, who, stored);     \
    }
CLASSERT_ENTER_IN(classert_enter_global, 0)
CLASSERT_ENTER_IN(classert_enter_local, 1)
#endif

CLASSERT_INLINE int classert_is_one_cell(const classert_region *region, uint bytes)
{
    return bytes <= 8 && bytes == 1u << region->shift;
}

/* That cell. A GPU is quicker to shift by the access's size, which is a constant, and in 32 bits. */
CLASSERT_INLINE classert_cell classert_one_cell(classert_context *cx, int is_local,
                                                const classert_region *region, ulong offset,
                                                uint bytes)
{
    const uint shift = 31 - clz(bytes);
    return classert_cell_after(classert_first_cell(&cx->race, is_local),
                               is_local ? (uint)region->first_cell + ((uint)offset >> shift)
                                        : region->first_cell + (offset >> shift));
}

CLASSERT_INLINE classert_outcome classert_enter_access(classert_context *cx, int is_local,
                                                       const classert_region *region, ulong offset,
                                                       uint bytes, uint kind, ulong who,
                                                       classert_stored stored)
{
    const classert_view *view = CLASSERT_VIEW(cx, is_local);
    ulong old;
    if (classert_is_one_cell(region, bytes) &&
        classert_enter_quickly(view, is_local, classert_one_cell(cx, is_local, region, offset, bytes),
                               &old, classert_state_for(who, kind, stored, 0, bytes), kind)) {
        classert_outcome outcome = {0, 0, classert_has_peer(old)};
        return outcome;
    }
    const classert_cell start = classert_first_cell(&cx->race, is_local);
    const uint shift = region->shift;
    const ulong first = region->first_cell + (offset >> shift);
#ifdef CLASSERT_ENTER_IN
#define CLASSERT_ENTER_WITH(name)                                                              \
    name(view->local_mask, view->item_mask, view->acquired, start.word,                        \
         start.cells CLASSERT_AND_LOCAL(start.local_word), first, shift, bytes, who, stored.bits, \
         stored.bytes, stored.is_scalar)
    if (is_local)
        return CLASSERT_ENTER_WITH(classert_enter_local);
    return CLASSERT_ENTER_WITH(classert_enter_global);
#else
    return classert_enter_cells(view, is_local, start, first, shift, bytes, who, stored);
#endif
}

/* Records a race. `other` has the other access's group in its high half, and then its note. */
CLASSERT_OUT_OF_LINE uint classert_record_race(__global uint *log, uint first_slot,
                                               classert_spread spread, uint state, uint site,
                                               uint path, ulong offset, ulong size, ulong id,
                                               uint why, ulong other, ulong local_sizes,
                                               ulong group_counts)
{
    uint after = classert_record(log, first_slot, spread, state, site, path, CLASSERT_RACE_VALUES,
                                 offset, size, id);
    if (!((after ^ state) & CLASSERT_CLAIMED))
        return after;
    __global ulong *record = classert_claimed(log, after);
    if (why < CLASSERT_NEVER_WAITED)
        record[CLASSERT_PATH] = upsample(((uint)other >> CLASSERT_LOCAL_ID_BITS) + 1, path);
    record[CLASSERT_VALUES + CLASSERT_RACE_WHY] = why;
    record[CLASSERT_VALUES + CLASSERT_OTHER_ITEM] = other & (~0UL << 32 | CLASSERT_COPIER);
    record[CLASSERT_VALUES + CLASSERT_LOCAL_SIZES] = local_sizes;
    record[CLASSERT_VALUES + CLASSERT_GROUP_COUNTS] = group_counts;
    return after;
}

CLASSERT_INLINE void classert_race_fail(classert_context *cx, uint site, uint path, ulong offset,
                                        ulong size, ulong id, uint why, ulong other)
{
    const classert_view *view = &cx->race.global_view;
    cx->state = classert_record_race(cx->log, cx->first_slot,
                                     CLASSERT_SPREAD_OF(classert_group_of(view, view->me)),
                                     cx->state, site, path, offset, size, id, why, other,
                                     cx->race.local_sizes, cx->race.group_counts);
}

#if CLASSERT_COPIES
CLASSERT_INLINE int classert_meets_copy(classert_context *cx, int is_local, ulong cell, uint kind,
                                        ulong *other);
#endif

/* What a report is to say of a race with another work-item's access. */
CLASSERT_INLINE uint classert_why(classert_context *cx, const classert_view *view, ulong other)
{
    const classert_view *global_view = &cx->race.global_view;
    if (other >> 32 != classert_group_of(global_view, global_view->me))
        return CLASSERT_OTHER_GROUP;
#if CLASSERT_SUB_GROUPS
    if (!view->unfenced && classert_other_item(view, other & CLASSERT_COPIER, view->me))
        return CLASSERT_OTHER_SUB_GROUP;
#endif
    return view->unfenced ? CLASSERT_NO_FENCE : CLASSERT_NO_BARRIER;
}

/* Where a work-item notes that it has raced at a site. A site with no tally has no bit. */
CLASSERT_INLINE uint classert_tally_word(uint site)
{
    return (site >> CLASSERT_TALLY_SHIFT & CLASSERT_LAST_TALLY) / 32;
}

CLASSERT_INLINE uint classert_tally_bit(uint site)
{
    uint tally = site >> CLASSERT_TALLY_SHIFT & CLASSERT_LAST_TALLY;
    return tally ? 1u << tally % 32 : 0;
}

CLASSERT_INLINE void classert_enter_bytes(classert_context *cx, uint site, uint path, int is_local,
                                          const classert_region *region, ulong offset, uint bytes,
                                          uint kind, classert_stored stored, ulong who)
{
    who |= CLASSERT_HANDS_OVER && site & CLASSERT_RELEASED_SITE ? CLASSERT_RELEASED : 0;
    who |= CLASSERT_SCOPES ? CLASSERT_SCOPE(site & CLASSERT_SUB_GROUP_SCOPE) : 0;
    int doubts = kind == CLASSERT_WRITE && site & CLASSERT_STORES_DATA, pending = 0;
    const uint word = classert_tally_word(site), bit = classert_tally_bit(site);
    site &= CLASSERT_MOST_SITES;
    who |= (ulong)kind << CLASSERT_KIND_SHIFT | (ulong)site << CLASSERT_SITE_SHIFT;
    classert_outcome outcome = {0, 0, 0};
#if CLASSERT_COPIES
    ulong first = region->first_cell + (offset >> region->shift);
    for (uint at = 0; !pending && at < bytes; at += 1u << region->shift) {
        pending = classert_meets_copy(cx, is_local, first + (at >> region->shift), kind,
                                      &outcome.other);
        outcome.races = 1 + at;
    }
#endif
    if (!pending)
        outcome = classert_enter_access(cx, is_local, region, offset, bytes, kind, who, stored);
    const uint raced = CLASSERT_GROUP_BARRIERS ? cx->race.raced[word] : cx->race.racing[word];
    cx->race.racing[word] |= outcome.races ? bit : 0;
    if (CLASSERT_RARELY(outcome.races && !(raced & bit))) {
        const classert_view *global_view = &cx->race.global_view;
        ulong other = is_local ? upsample(classert_group_of(global_view, global_view->me),
                                          (uint)outcome.other)
                               : outcome.other;
        cx->race.raced[word] = raced | bit;
        classert_race_fail(
            cx, site, path, offset + outcome.races - 1, region->size, upsample(bytes, region->id),
            pending ? CLASSERT_COPY_PENDING : classert_why(cx, CLASSERT_VIEW(cx, is_local), other),
            other);
    }
    if (CLASSERT_RARELY(doubts && outcome.has_peer && cx->is_on_trial))
        classert_fail(cx, CLASSERT_RACE_DOUBT, path, 0, 0, 0, 0);
}

CLASSERT_INLINE int classert_region_has(const classert_region *region, ulong address, ulong bytes)
{
    return bytes <= region->size && address - region->base <= region->size - bytes;
}

CLASSERT_INLINE const classert_region *classert_region_at(classert_context *cx, int is_local,
                                                          int slot)
{
    return is_local ? &cx->race.locals[slot] : &cx->race.globals[slot];
}

CLASSERT_LONG_TEST void classert_watch_in(classert_context *cx, uint site, uint path, int is_local,
                                          int slot, ulong address, uint bytes, uint kind,
                                          classert_stored stored)
{
    /* A work-item that has skipped a divergent barrier would race with the others because of us. */
    if (cx->state & CLASSERT_MUTED)
        return;
    const classert_region *region = classert_region_at(cx, is_local, slot);
    const classert_view *view = CLASSERT_VIEW(cx, is_local);
    /* The holder of a lock may give it back with a plain store, while others try for it. */
    if (!(CLASSERT_HANDS_OVER && view->acquired && site & CLASSERT_SIGNAL_SITE))
        classert_enter_bytes(cx, site, path, is_local, region, address - region->base, bytes, kind,
                             stored, view->me);
}

/* The first watched object that holds the bytes, among those whose bits are in `slots`; or -1. */
CLASSERT_INLINE int classert_find_slot(classert_context *cx, int is_local, ulong slots,
                                       ulong address, ulong bytes)
{
    int found = -1;
#pragma unroll
    for (int slot = (is_local ? CLASSERT_LOCALS : CLASSERT_GLOBALS) - 1; slot >= 0; slot--)
        if (slots >> min(slot, 63) & 1 &&
            classert_region_has(classert_region_at(cx, is_local, slot), address, bytes))
            found = slot;
    return found;
}

/* The two tests that the twin calls: for an access that can lie in only one object, and for one
 * that can lie in several. Both let it go ahead. */
CLASSERT_INLINE int classert_watch(classert_context *cx, uint site, uint path, int is_local,
                                   int slot, ulong address, uint bytes, uint kind,
                                   classert_stored stored)
{
    if (CLASSERT_IN_RERUN(cx))
        return 1;
    /* Once the work-item has raced here, the site has its report for this object. So its further
     * accesses are left out until the next barrier. A kernel that counts on lockstep has few others. */
    const bool is_racing = cx->race.racing[classert_tally_word(site)] & classert_tally_bit(site);
#if CLASSERT_SPLITS_LONG_TESTS
    /* A warp that takes the short cut as one need not meet again. */
    if (classert_holds_for_all(is_racing))
        return 1;
#endif
    CLASSERT_PART_BLOCK
    if (!is_racing && classert_region_has(classert_region_at(cx, is_local, slot), address, bytes))
        classert_watch_in(cx, site, path, is_local, slot, address, bytes, kind, stored);
    CLASSERT_MEET_BLOCK
    return 1;
}

CLASSERT_LONG_TEST int classert_watch_any(classert_context *cx, uint site, uint path, int is_local,
                                          ulong slots, ulong address, uint bytes, uint kind,
                                          classert_stored stored)
{
    if (CLASSERT_IN_RERUN(cx))
        return 1;
    int slot = classert_find_slot(cx, is_local, slots, address, bytes);
    CLASSERT_PART_BLOCK
    if (slot >= 0)
        classert_watch_in(cx, site, path, is_local, slot, address, bytes, kind, stored);
    CLASSERT_MEET_BLOCK
    return 1;
}
