/* The race check. A cell's state names one access to its granule, the holder. Each new access
 * compares itself with the holder, and replaces it with one compare-and-swap. So of two accesses
 * that race, whichever comes second finds the first.
 *
 * Accesses are alike if they cannot race with each other: reads, atomics, or stores of one value.
 * The holder stands for all that are like it. Flags say what else there was, and the cell's notes
 * name one such access, for the report. This file has the rules, and accesses.cl applies them. */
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

/* Where a cell's state is. Its notes are `cells` words further on. */
typedef struct {
    __global ulong *word;
    ulong cells;
#if CLASSERT_SETTING_RACE
    __local ulong *local_word;
#endif
} classert_cell;

/* Evaluates `expression` with `word` pointing at a cell's state. */
#define CLASSERT_IN(space, state, expression)                      \
    ({                                                             \
        volatile space ulong *word = (state);                      \
        volatile space uint *halves = (volatile space uint *)word; \
        expression;                                                \
    })
#if CLASSERT_SETTING_RACE
#define CLASSERT_LOCAL_ROOM CLASSERT_CELLS_OF_SETTING(CLASSERT_SETTING_RACE % CLASSERT_GLOBAL_NOTES)
/* Moves a cell within its row of 16, so that a stride does not crowd into one bank of a GPU. */
#define CLASSERT_BANKS (CLASSERT_LOCAL_ROOM % 16 ? 1u : 16u)
CLASSERT_INLINE uint classert_scatter(uint cell)
{
    return cell ^ (cell >> 4 ^ cell >> 8) % CLASSERT_BANKS;
}
#define CLASSERT_AT(is_local, cell, expression)                      \
    ((is_local) ? CLASSERT_IN(__local, (cell).local_word, expression) \
                : CLASSERT_IN(__global, (cell).word, expression))
#else
#define CLASSERT_AT(is_local, cell, expression) CLASSERT_IN(__global, (cell).word, expression)
#endif

/* Applies `operation`, an assignment or `+ 0`, to one of a cell's notes. */
#define CLASSERT_GLOBAL_NOTE(cell, note) ((volatile __global uint *)((cell).word + (cell).cells))[note]
#if CLASSERT_SETTING_RACE && CLASSERT_SETTING_RACE < CLASSERT_GLOBAL_NOTES
#define CLASSERT_LOCAL_WORDS (2 * CLASSERT_LOCAL_ROOM)
#define CLASSERT_NOTE(is_local, cell, note, operation)                                              \
    ((is_local) ? (((volatile __local uint *)((cell).local_word + CLASSERT_LOCAL_ROOM))[note] operation) \
                : (CLASSERT_GLOBAL_NOTE(cell, note) operation))
#else
#define CLASSERT_LOCAL_WORDS CLASSERT_LOCAL_ROOM
#define CLASSERT_NOTE(is_local, cell, note, operation) (CLASSERT_GLOBAL_NOTE(cell, note) operation)
#endif

/* Where the numbers of a memory's cells count from. */
CLASSERT_INLINE classert_cell classert_first_cell(const classert_race *race, int is_local)
{
    classert_cell cell;
    cell.word = race->shadow + (is_local ? race->group_cell : 0);
    cell.cells = race->cells;
#if CLASSERT_SETTING_RACE
    cell.local_word = race->local_shadow;
#endif
    return cell;
}

CLASSERT_INLINE classert_cell classert_cell_after(classert_cell first, ulong number)
{
    first.word += number;
#if CLASSERT_SETTING_RACE
    first.local_word += classert_scatter((uint)number);
#endif
    return first;
}

/* Replaces a state that is still *old, or else updates *old. Returns whether it replaced it. */
#ifdef cl_khr_int64_base_atomics
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#define CLASSERT_READS_WHOLE 1
CLASSERT_INLINE int classert_swap(int is_local, classert_cell cell, ulong *old, ulong next)
{
    ulong expected = *old;
    *old = CLASSERT_AT(is_local, cell, atom_cmpxchg(word, expected, next));
    return *old == expected;
}
#else
/* The high half is a lock that nobody waits for, since work-items in lockstep could not. */
#define CLASSERT_READS_WHOLE 0
CLASSERT_INLINE int classert_swap(int is_local, classert_cell cell, ulong *old, ulong next)
{
    const uint busy = CLASSERT_BUSY >> 32;
    uint high = (uint)(*old >> 32) & ~busy, low = (uint)*old;
    uint seen_high = CLASSERT_AT(is_local, cell, atomic_cmpxchg(halves + 1, high, high | busy));
    uint seen_low = CLASSERT_AT(is_local, cell,
                                atomic_cmpxchg(halves, low, seen_high == high ? (uint)next : low));
    int swapped = seen_high == high && seen_low == low;
    CLASSERT_AT(is_local, cell,
                atomic_xor(halves + 1, seen_high != high ? 0
                                       : swapped         ? busy ^ high ^ (uint)(next >> 32)
                                                         : busy));
    *old = upsample(seen_high & ~busy, seen_low);
    return swapped;
}
#endif

/* A group's own cells may come from a cache. Any state of this interval will do, since the access
 * could have come at that time, and an older one only makes a swap fail. */
CLASSERT_INLINE ulong classert_state_of(int is_local, classert_cell cell)
{
#if !CLASSERT_SETTING_RACE
    if (is_local && CLASSERT_READS_WHOLE)
        return *cell.word;
#endif
    return CLASSERT_AT(is_local, cell, *word) & ~CLASSERT_BUSY;
}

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

CLASSERT_INLINE int classert_other_item(const classert_view *view, ulong old, ulong mine)
{
    uint theirs = (uint)(old & view->local_mask), own = (uint)(mine & view->local_mask);
#if CLASSERT_SUB_GROUPS
    /* A sub-group passes for one work-item here, and classert_judge_lanes looks inside it. */
    if (own != view->local_mask)
        return theirs - view->sub_group_start >= view->sub_group_size;
#endif
    return theirs != own;
}

CLASSERT_INLINE int classert_other_group(const classert_view *view, int is_local, ulong old,
                                         ulong mine)
{
    return !is_local && (old ^ mine) & view->item_mask & ~view->local_mask;
}

/* Whether the holder is of this interval. An async copy has been waited for by the time its own
 * group may touch its memory. In the last interval that a state has room for, the barriers are no
 * longer counted. */
CLASSERT_INLINE int classert_is_now(const classert_view *view, ulong old, ulong mine)
{
    ulong interval = CLASSERT_INTERVAL(view);
    return !((old ^ mine) & interval) & !!((uint)~old & (uint)view->local_mask) & !!(~mine & interval);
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
CLASSERT_INLINE classert_step classert_judge(const classert_view *view, int is_local, ulong old,
                                             ulong mine, uint own)
{
    classert_step step = {CLASSERT_NONE, old, 0, 0};
    ulong differ = old ^ mine, before = old & CLASSERT_UNLIKE_BEFORE;
    uint theirs = CLASSERT_KIND(old);
    int other_group = classert_other_group(view, is_local, old, mine);
    int now = classert_is_now(view, old, mine);
    int other_item = now && classert_other_item(view, old, mine);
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

/* A short cut past classert_judge, for the commonest accesses that leave the state as it is: one
 * that is like two others or like the work-item's own, and one that follows its own update. */
CLASSERT_INLINE int classert_adds_nothing(const classert_view *view, ulong old, ulong mine, uint own)
{
    ulong differ = old ^ mine, apart = differ & ((1UL << CLASSERT_INTERVAL_END) - 1);
    int has_peer_now = ((old & (CLASSERT_PEER | CLASSERT_UNLIKE_NOW)) == CLASSERT_PEER) &
                       !(apart & ~view->local_mask);
    int alike = (own != CLASSERT_UPDATE) & !(differ & CLASSERT_LIKENESS);
    return !(CLASSERT_SCOPES && CLASSERT_IS_ATOMIC(own)) &
           !(CLASSERT_HANDS_OVER && mine & ~old & CLASSERT_RELEASED) &
           ((alike & (!apart | has_peer_now | !!(old & CLASSERT_PEER_GROUP))) |
            (!apart & (CLASSERT_KIND(old) == CLASSERT_UPDATE)));
}

/* Another short cut, for local memory: whether the access would race with the holder if that had not
 * been handed over, and so only replaces it. */
CLASSERT_INLINE int classert_takes_over(const classert_view *view, ulong old, ulong mine, uint own)
{
    if (!CLASSERT_HANDS_OVER || CLASSERT_SUB_GROUPS || CLASSERT_IS_ATOMIC(own))
        return 0;
    return !!view->acquired & !!(old & CLASSERT_RELEASED) & classert_other_item(view, old, mine) &
           (CLASSERT_KIND(old) != CLASSERT_ATOMIC_READ) &
           ((own == CLASSERT_UPDATE) | !!((old ^ mine) & CLASSERT_LIKENESS));
}
