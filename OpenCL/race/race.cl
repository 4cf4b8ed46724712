/* The race check. A cell's state names one access to its granule, the holder. Each new access
 * compares itself with the holder, and replaces it with one compare-and-swap. So of two accesses
 * that race, whichever comes second finds the first.
 *
 * Accesses are alike if they cannot race with each other: reads, atomics, or stores of one value.
 * The holder stands for all that are like it. Flags say what else there was, and the cell's notes
 * name one such access, for the report. */
#define CLASSERT_BUSY (1UL << 63)          /* only where 64-bit atomics have to be imitated */
#define CLASSERT_PEER (1UL << 62)          /* another work-item did the like in this interval */
#define CLASSERT_PEER_GROUP (1UL << 61)    /* another work-group did */
#define CLASSERT_UNLIKE_NOW (1UL << 60)    /* the holder did something else in this interval */
#define CLASSERT_UNLIKE_BEFORE (1UL << 59) /* its group did, at any time */
#define CLASSERT_KIND_SHIFT 56
#define CLASSERT_HASH_SHIFT (CLASSERT_KIND_SHIFT - CLASSERT_HASH_BITS)
#define CLASSERT_RELEASED (1UL << (CLASSERT_HASH_SHIFT - 1)) /* one of them may be handed over */
#define CLASSERT_SITE_SHIFT CLASSERT_ITEM_ROOM(CLASSERT_SITE_BITS)
#define CLASSERT_KIND(state) ((uint)((state) >> CLASSERT_KIND_SHIFT) & 7)
#define CLASSERT_LIKENESS ((8UL << CLASSERT_KIND_SHIFT) - (1UL << CLASSERT_HASH_SHIFT))
#if CLASSERT_SUB_GROUPS
#define CLASSERT_INTERVAL_END (CLASSERT_SITE_SHIFT - CLASSERT_SUB_GROUP_FLAGS)
#define CLASSERT_BELOW_INTERVAL(view) ((view)->item_mask | (view)->sub_interval_mask)
#define CLASSERT_LANE_PEER (1UL << CLASSERT_INTERVAL_END) /* see sub_groups.cl */
#define CLASSERT_LANE_UNLIKE (CLASSERT_LANE_PEER << 1)
#else
#define CLASSERT_INTERVAL_END CLASSERT_SITE_SHIFT
#define CLASSERT_BELOW_INTERVAL(view) (view)->item_mask
#define CLASSERT_LANE_PEER 0
#endif
#define CLASSERT_INTERVAL(view) ((1UL << CLASSERT_INTERVAL_END) - 1 - CLASSERT_BELOW_INTERVAL(view))
/* An atomic has its scope in place of a hash. */
#define CLASSERT_SCOPE(flags) ((ulong)(flags) >> CLASSERT_SCOPE_SHIFT << CLASSERT_HASH_SHIFT)
#define CLASSERT_IS_ATOMIC(kind) ((kind) == CLASSERT_ATOMIC || (kind) == CLASSERT_ATOMIC_READ)
#define CLASSERT_VIEW(cx, is_local) ((is_local) ? &(cx)->race.local_view : &(cx)->race.global_view)

/* A cell's notes are two 32-bit words. The second is the peer's group under CLASSERT_PEER_GROUP. */
enum { CLASSERT_PEER_NOTE, CLASSERT_UNLIKE_NOTE };

/* Evaluates `expression` with `word` pointing at a cell's state, and `notes` at its notes. */
#define CLASSERT_IN(space, shadow, cells, cell, expression)                              \
    ({                                                                                   \
        volatile space ulong *word = (shadow) + (cell);                                  \
        volatile space uint *halves = (volatile space uint *)word;                       \
        volatile space uint *notes = (volatile space uint *)(word + (cells));            \
        expression;                                                                      \
    })
#define CLASSERT_IN_SHADOW(cx, is_local, cell, expression)                               \
    CLASSERT_IN(__global, (cx)->race.shadow, (cx)->race.cells,                           \
                (cell) + ((is_local) ? (cx)->race.group_cell : 0), expression)
#if CLASSERT_SETTING_RACE
#define CLASSERT_LOCAL_ROOM CLASSERT_CELLS_OF_SETTING(CLASSERT_SETTING_RACE)
/* Moves a cell within its row of 16, so that a stride does not crowd into one bank of a GPU. */
#define CLASSERT_BANKS (CLASSERT_LOCAL_ROOM % 16 ? 1u : 16u)
CLASSERT_INLINE uint classert_scatter(uint cell)
{
    return cell ^ (cell >> 4 ^ cell >> 8) % CLASSERT_BANKS;
}
#define CLASSERT_AT(cx, is_local, cell, expression)                                      \
    ((is_local) ? CLASSERT_IN(__local, (cx)->race.local_shadow, CLASSERT_LOCAL_ROOM,     \
                              classert_scatter((uint)(cell)), expression)                \
                : CLASSERT_IN_SHADOW(cx, 0, cell, expression))
#else
#define CLASSERT_AT CLASSERT_IN_SHADOW
#endif

/* Replaces a state that is still *old, or else updates *old. Returns whether it replaced it. */
#ifdef cl_khr_int64_base_atomics
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#define CLASSERT_READS_WHOLE 1
CLASSERT_INLINE int classert_swap(classert_context *cx, int is_local, ulong cell, ulong *old,
                                  ulong next)
{
    ulong expected = *old;
    *old = CLASSERT_AT(cx, is_local, cell, atom_cmpxchg(word, expected, next));
    return *old == expected;
}
#else
/* The high half is a lock that nobody waits for, since work-items in lockstep could not. */
#define CLASSERT_READS_WHOLE 0
CLASSERT_INLINE int classert_swap(classert_context *cx, int is_local, ulong cell, ulong *old,
                                  ulong next)
{
    const uint busy = CLASSERT_BUSY >> 32;
    uint high = (uint)(*old >> 32) & ~busy, low = (uint)*old;
    uint seen_high = CLASSERT_AT(cx, is_local, cell, atomic_cmpxchg(halves + 1, high, high | busy));
    uint seen_low = CLASSERT_AT(
        cx, is_local, cell, atomic_cmpxchg(halves, low, seen_high == high ? (uint)next : low));
    int swapped = seen_high == high && seen_low == low;
    CLASSERT_AT(cx, is_local, cell,
                atomic_xor(halves + 1, seen_high != high ? 0
                                       : swapped         ? busy ^ high ^ (uint)(next >> 32)
                                                         : busy));
    *old = upsample(seen_high & ~busy, seen_low);
    return swapped;
}
#endif

/* An access in 32 bits: its site and its linear local id. */
CLASSERT_INLINE uint classert_note_of(const classert_view *view, ulong state)
{
    uint site = (uint)(state >> CLASSERT_SITE_SHIFT) & ((1u << CLASSERT_SITE_BITS) - 1);
    uint item = (uint)(state & view->local_mask);
    if (item == view->local_mask)
        return site << CLASSERT_LOCAL_ID_BITS | CLASSERT_COPIER;
    return site << CLASSERT_LOCAL_ID_BITS | item;
}

CLASSERT_INLINE uint classert_group_of(const classert_view *view, ulong state)
{
    return (uint)((state & view->item_mask) >> (64 - clz(view->local_mask)));
}

/* What follows from one access: it races with something, or it changes the state, or neither. */
typedef struct {
    enum { CLASSERT_NONE, CLASSERT_HOLDER, CLASSERT_ITS_PEER, CLASSERT_ITS_UNLIKE } races_with;
    ulong next;
    ulong peer, unlike; /* accesses to put in the notes, or 0 */
} classert_step;

CLASSERT_INLINE int classert_other_item(classert_context *cx, const classert_view *view, ulong old,
                                        ulong mine)
{
    uint theirs = (uint)(old & view->local_mask), own = (uint)(mine & view->local_mask);
#if CLASSERT_SUB_GROUPS
    /* A sub-group passes for one work-item here, and classert_judge_lanes looks inside it. */
    if (own != view->local_mask)
        return theirs - cx->race.sub_group_start >= cx->race.sub_group_size;
#endif
    return theirs != own;
}

#if CLASSERT_SUB_GROUPS
CLASSERT_INLINE classert_step classert_judge_lanes(const classert_view *view, classert_step step,
                                                   ulong old, ulong mine, int alike);
#endif
#if CLASSERT_SCOPES
CLASSERT_INLINE classert_step classert_judge_scopes(classert_step step, ulong old, ulong mine,
                                                    int other_group, int now, int other_item);
#endif

/* `own` is the kind in `mine`. It comes apart so that a compiler can see that it is a constant. */
CLASSERT_INLINE classert_step classert_judge(classert_context *cx, const classert_view *view,
                                             int is_local, ulong old, ulong mine, uint own)
{
    classert_step step = {CLASSERT_NONE, old, 0, 0};
    ulong differ = old ^ mine, interval = CLASSERT_INTERVAL(view);
    ulong before = old & CLASSERT_UNLIKE_BEFORE;
    uint theirs = CLASSERT_KIND(old);
    int other_group = !is_local && differ & view->item_mask & ~view->local_mask;
    /* An async copy has been waited for by the time its own group may touch its memory. In the last
     * interval that a state has room for, the barriers are no longer counted. */
    int now = !(differ & interval) && ~old & view->local_mask && ~old & interval;
    int other_item = now && classert_other_item(cx, view, old, mine);
    if (CLASSERT_SCOPES && CLASSERT_IS_ATOMIC(own))
        differ &= ~((1UL << CLASSERT_KIND_SHIFT) - (1UL << CLASSERT_HASH_SHIFT));
    int alike = own != CLASSERT_UPDATE && !(differ & CLASSERT_LIKENESS);
    /* An atomic read races with neither a read nor an atomic, so the stronger one is kept. */
    int only_yields = !alike && max(theirs, own) < CLASSERT_WRITE &&
                      (theirs == CLASSERT_ATOMIC_READ || own == CLASSERT_ATOMIC_READ);
    if (!old) {
        step.next = mine;
    } else if (only_yields) {
        if (theirs == CLASSERT_ATOMIC_READ)
            step.next = mine | (other_group ? 0 : before);
    } else if (!alike) {
        if (other_group || other_item) {
            step.races_with = CLASSERT_HOLDER;
        } else if (old & CLASSERT_PEER_GROUP || (now && old & CLASSERT_PEER)) {
            step.races_with = CLASSERT_ITS_PEER;
        } else if (now && (theirs == CLASSERT_UPDATE ||
                           (theirs == CLASSERT_WRITE && own < CLASSERT_WRITE))) {
            step.next = theirs == CLASSERT_UPDATE
                            ? old
                            : old | CLASSERT_UNLIKE_NOW | CLASSERT_UNLIKE_BEFORE;
            step.unlike = mine;
        } else if (now || !is_local) {
            step.next = mine | CLASSERT_UNLIKE_BEFORE | (now ? CLASSERT_UNLIKE_NOW : 0);
            step.unlike = old;
        } else {
            step.next = mine;
        }
    } else if (old & CLASSERT_PEER_GROUP) {
        /* Everything else races with one of those two groups already. */
    } else if (other_group ? before : other_item && old & CLASSERT_UNLIKE_NOW) {
        step.races_with = CLASSERT_ITS_UNLIKE;
    } else if (other_group) {
        step.next = mine | CLASSERT_PEER_GROUP;
        step.peer = old;
    } else if (!now) {
        step.next = mine | before;
    } else if (other_item && !(old & CLASSERT_PEER) && ~mine & view->local_mask) {
        step.next = mine | before | CLASSERT_PEER;
        step.peer = old;
    }
#if CLASSERT_SUB_GROUPS
    if (old && now && !other_group && !other_item && !only_yields)
        step = classert_judge_lanes(view, step, old, mine, alike);
#endif
#if CLASSERT_SCOPES
    if (CLASSERT_IS_ATOMIC(own) && !step.races_with)
        step = classert_judge_scopes(step, old, mine, other_group, now, other_item);
#endif

    if (CLASSERT_HANDS_OVER && step.races_with && view->acquired && old & CLASSERT_RELEASED) {
        step.races_with = CLASSERT_NONE;
        step.next = mine;
    } else if (CLASSERT_HANDS_OVER && !step.races_with && (now || !is_local)) {
        step.next |= (old | mine) & CLASSERT_RELEASED;
    }
    return step;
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

CLASSERT_INLINE void classert_take_notes(classert_context *cx, const classert_view *view,
                                         int is_local, ulong cell, classert_step step)
{
    if (step.peer)
        CLASSERT_AT(cx, is_local, cell,
                    notes[CLASSERT_PEER_NOTE] = classert_note_of(view, step.peer));
    if (step.unlike || (step.peer && step.next & CLASSERT_PEER_GROUP))
        CLASSERT_AT(cx, is_local, cell,
                    notes[CLASSERT_UNLIKE_NOTE] = step.unlike ? classert_note_of(view, step.unlike)
                                                              : classert_group_of(view, step.peer));
    /* Unless the holder writes, the first to race may need this note, with no barrier since. */
    if (step.unlike && !is_local && CLASSERT_KIND(step.next) < CLASSERT_WRITE)
        mem_fence(CLK_GLOBAL_MEM_FENCE);
}

/* Enters one access in one cell. Returns whether it races, and then sets *other. */
CLASSERT_INLINE int classert_enter_access(classert_context *cx, int is_local, ulong cell,
                                          ulong mine, uint kind, ulong *other, int *has_peer)
{
    enum { MOST_TRIES = 4096 };
    const classert_view *view = CLASSERT_VIEW(cx, is_local);
    /* Most global stores are the first access to their cell, which saves reading it. */
    ulong old = !is_local && kind >= CLASSERT_WRITE
                    ? 0
                    : CLASSERT_AT(cx, is_local, cell, *word) & ~CLASSERT_BUSY;
    /* Most often there is no holder, or in local memory only one from before a barrier. */
    if ((!old || (is_local && (old ^ mine) & CLASSERT_INTERVAL(view))) &&
        !(CLASSERT_SCOPES && kind == CLASSERT_ATOMIC && mine & CLASSERT_SCOPE(CLASSERT_GROUP_SCOPE)) &&
        classert_swap(cx, is_local, cell, &old, mine))
        return 0;
    classert_step step;
    int settled, tries = 0;
    do {
        step = classert_judge(cx, view, is_local, old, mine, kind);
        if (step.next != old)
            classert_take_notes(cx, view, is_local, cell, step);
        settled = (CLASSERT_READS_WHOLE && step.next == old) ||
                  classert_swap(cx, is_local, cell, &old, step.next);
    } while (!settled & (++tries < MOST_TRIES)); /* one exit: see quirks.cl */
    *has_peer = (step.next & (CLASSERT_PEER | CLASSERT_PEER_GROUP | CLASSERT_LANE_PEER)) != 0;
    if (!CLASSERT_RARELY(settled && step.races_with))
        return 0;
    const classert_view *global_view = &cx->race.global_view;
    uint group = classert_group_of(global_view, is_local ? global_view->me : old);
    uint note = classert_note_of(view, old);
    if (step.races_with != CLASSERT_HOLDER)
        note = CLASSERT_AT(cx, is_local, cell, notes[step.races_with == CLASSERT_ITS_UNLIKE]);
    if (step.races_with == CLASSERT_ITS_PEER && old & CLASSERT_PEER_GROUP)
        group = CLASSERT_AT(cx, is_local, cell, notes[CLASSERT_UNLIKE_NOTE]);
    *other = upsample(group, note);
    return 1;
}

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
    if (!view->unfenced && classert_other_item(cx, view, other & CLASSERT_COPIER, view->me))
        return CLASSERT_OTHER_SUB_GROUP;
#endif
    return view->unfenced ? CLASSERT_NO_FENCE : CLASSERT_NO_BARRIER;
}

CLASSERT_INLINE void classert_enter_bytes(classert_context *cx, uint site, uint path, int is_local,
                                          const classert_region *region, ulong offset, uint bytes,
                                          uint kind, classert_stored stored, ulong who)
{
    const classert_view *view = CLASSERT_VIEW(cx, is_local);
    uint granule = 1u << region->shift, at = 0;
    who |= CLASSERT_HANDS_OVER && site & CLASSERT_RELEASED_SITE ? CLASSERT_RELEASED : 0;
    int has_peer = 0, doubts = kind == CLASSERT_WRITE && site & CLASSERT_STORES_DATA;
    who |= CLASSERT_SCOPES ? CLASSERT_SCOPE(site & CLASSERT_SUB_GROUP_SCOPE) : 0;
    site &= CLASSERT_MOST_SITES;
    who |= (ulong)kind << CLASSERT_KIND_SHIFT | (ulong)site << CLASSERT_SITE_SHIFT;
    do {
        ulong cell = region->first_cell + ((offset + at) >> region->shift), other, mine = who;
        if (kind == CLASSERT_WRITE)
            mine |= classert_hash(classert_stored_at(stored, at, granule)) << CLASSERT_HASH_SHIFT;
        int pending = 0;
#if CLASSERT_COPIES
        pending = classert_meets_copy(cx, is_local, cell, kind, &other);
#endif
        if (CLASSERT_RARELY(pending ||
                            classert_enter_access(cx, is_local, cell, mine, kind, &other, &has_peer)))
            classert_race_fail(cx, site, path, offset + at, region->size,
                               upsample(bytes, region->id),
                               pending ? CLASSERT_COPY_PENDING : classert_why(cx, view, other),
                               other);
        if (CLASSERT_RARELY(doubts && has_peer && cx->is_on_trial))
            classert_fail(cx, CLASSERT_RACE_DOUBT, path, 0, 0, 0, 0);
    } while ((at += granule) < bytes);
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
    if (classert_region_has(classert_region_at(cx, is_local, slot), address, bytes))
        classert_watch_in(cx, site, path, is_local, slot, address, bytes, kind, stored);
    return 1;
}

CLASSERT_LONG_TEST int classert_watch_any(classert_context *cx, uint site, uint path, int is_local,
                                          ulong slots, ulong address, uint bytes, uint kind,
                                          classert_stored stored)
{
    int slot = classert_find_slot(cx, is_local, slots, address, bytes);
    if (slot >= 0)
        classert_watch_in(cx, site, path, is_local, slot, address, bytes, kind, stored);
    return 1;
}
