/* How a twin records. The instrumenter puts layout.h, quirks.cl and this file before the user's
 * code, with the device code of the checks that are on.
 *
 * A site that passes costs its test alone. One that fails makes a single call, out of line, with
 * everything by value, so that the context can live in registers. That call cannot ask which
 * work-item it is in (see quirks.cl). So a work-item adds its ids to the records that it
 * claimed as it leaves the kernel. */

/* One check may add members to each object. Its state then defines these. */
#ifndef CLASSERT_OBJECT_MEMBERS
#define CLASSERT_OBJECT_MEMBERS
#define CLASSERT_START_OBJECT(object)
#define CLASSERT_NARROW_OBJECT(part, outer)
#endif

/* The runtime defines this for the sites and objects whose faults the user has suppressed. Those
 * operations are made all the same, so that the program runs as it does alone. */
#ifndef CLASSERT_GOES_AHEAD
#define CLASSERT_GOES_AHEAD(site, object) 0
#endif

/* The nan check defines this where a work-item may run code a second time. Other checks have nothing
 * to do then, and can leave their code out. */
#ifndef CLASSERT_IN_RERUN
#define CLASSERT_IN_RERUN(cx) 0
#endif

/* Outside the code for a group that has split, the group is together: see votes/votes.cl. */
enum { classert_apart = 0 };

/* The object that a pointer came from. quirks.cl says why it is no vector. */
typedef struct {
    ulong base, size;
    uint id;
#if CLASSERT_KEEPS
    uint entry_count; /* for the pointers that the object holds: see kept.cl */
    __private ulong *entries;
#endif
    CLASSERT_OBJECT_MEMBERS
} classert_object;

/* A work-item's state, in one word so that a call can return it. The first work-item to fail at a
 * site claims the site's record: it takes room for it in the log, and fills it in. */
enum {
    CLASSERT_LAST_SITE = CLASSERT_MOST_SITES, /* 1 + the site that failed last */
    CLASSERT_CLAIMED_SHIFT = 18, /* 1 + the latest record that it claimed, in record units */
    CLASSERT_CLAIMED = 0xfff << CLASSERT_CLAIMED_SHIFT,
    CLASSERT_SUPPRESSED = 1 << 30, /* the work-item has gone on with a zero in place of a result */
};
/* We have cut one of its loops or skipped a barrier, so what fails after that is no fault of the kernel's. */
#define CLASSERT_MUTED 0x80000000u

typedef struct classert_context {
    __global uint *log, *bell;
    ulong launch;
    uint first_slot, lines_start, lines_room;
    uint state;
    bool is_on_trial;
    bool passed; /* the tests of the update that is being made */
#ifdef CLASSERT_KEEPS_GROUP
    uint group, zero; /* see quirks.cl */
#endif
#ifdef CLASSERT_PICTURES
    uint cells; /* see pictures.cl */
#endif
#ifdef CLASSERT_EARLY_IDS
    uint dimensions;
    size_t global_id[3];
#endif
#if CLASSERT_BUFFERS
    uint open_world;
    classert_object buffers[CLASSERT_BUFFERS];
#endif
    CLASSERT_EACH_CHECK(CONTEXT)
} classert_context;

#ifdef CLASSERT_EARLY_IDS
#define CLASSERT_WORK_DIM(cx) (cx)->dimensions
#define CLASSERT_ITEM(cx, axis) (cx)->global_id[axis]
#else
#define CLASSERT_WORK_DIM(cx) get_work_dim()
#define CLASSERT_ITEM(cx, axis) get_global_id(axis)
#endif

CLASSERT_INLINE void classert_enter(classert_context *cx, __global uint *log, __global uint *bell,
                                    ulong launch, ulong first_slot, ulong lines_start,
                                    ulong lines_room)
{
    cx->log = log;
    cx->bell = bell;
    cx->launch = launch;
    cx->first_slot = (uint)first_slot;
    cx->lines_start = (uint)lines_start;
    cx->lines_room = (uint)lines_room;
    cx->state = 0;
    cx->passed = 1;
#ifdef CLASSERT_KEEPS_GROUP
    cx->group = CLASSERT_MIX_GROUP;
    cx->zero = (uint)(launch >> 63);
#endif
#ifdef CLASSERT_PICTURES
    cx->cells = classert_grid_cells(first_slot >> 32, lines_room >> 32);
#endif
#ifdef CLASSERT_EARLY_IDS
    cx->dimensions = get_work_dim();
    cx->global_id[0] = get_global_id(0);
    cx->global_id[1] = get_global_id(1);
    cx->global_id[2] = get_global_id(2);
#endif
    CLASSERT_FIRST_EFFECT;
}

/* Adds to a 64-bit count with 32-bit atomics, and returns its low word as it was before. */
CLASSERT_INLINE uint classert_add(volatile __global uint *count, uint more)
{
    uint before = atomic_add(count, more);
    if (before + more < before)
        atomic_inc(count + 1);
    return before;
}

/* How many failures this work-item has to add to the count. On NVIDIA one lane counts for all in
 * its warp that have the same slot, since their atomics would otherwise go one by one. */
CLASSERT_INLINE uint classert_share(uint slot)
{
#ifdef __NV_CL_C_VERSION
    uint active = classert_lanes(), lane, leaders, alike;
    __asm__ volatile("mov.u32 %0, %%laneid;" : "=r"(lane));
    uint leader = 31 - clz(active & -active);
    __asm__ volatile("shfl.sync.idx.b32 %0, %1, %2, 31, %3;"
                     : "=r"(leaders)
                     : "r"(slot), "r"(leader), "r"(active));
    __asm__ volatile("{ .reg .pred p; setp.eq.u32 p, %1, %2; vote.sync.ballot.b32 %0, p, %3; }"
                     : "=r"(alike)
                     : "r"(slot), "r"(leaders), "r"(active));
    __asm__("popc.b32 %0, %0;" : "+r"(alike));
    if (slot == leaders)
        return lane == leader ? alike : 0;
#endif
    return 1;
}

/* Counts the launch, unless the slot has failed in it before. Launches that share a log never
 * overlap. */
CLASSERT_INLINE void classert_count_launch(volatile __global uint *count, uint launch)
{
    if (count[CLASSERT_LATEST_LAUNCH] != launch &&
        atomic_xchg(count + CLASSERT_LATEST_LAUNCH, launch) != launch)
        atomic_inc(count + CLASSERT_LAUNCHES);
}

/* Counts a failure, and returns whether it is the slot's first. A slot that has failed often takes
 * over spare counters, so that its atomics do not all wait for one word. The low bits of `spread`
 * pick among them, and differ between work-items that run together. The rest are the launch's. */
CLASSERT_INLINE int classert_count(__global uint *log, uint slot, uint spread)
{
    uint share = classert_share(slot);
    if (!share)
        return 0;
    volatile __global uint *flood =
        log + CLASSERT_FLOODS +
        (slot * 769 + spread % 1024) % CLASSERT_FLOOD_COUNT * CLASSERT_FLOOD_WORDS;
    volatile __global uint *count = log + CLASSERT_COUNTS + CLASSERT_COUNT_WORDS * slot;
    uint launch = spread | ((1 << CLASSERT_LAUNCH_SHIFT) - 1);
    uint owner = flood[0];
    if (owner == slot + 1) {
        if (flood[3] != launch) {
            flood[3] = launch;
            classert_count_launch(count, launch);
        }
        classert_add(flood + 1, share);
        return 0;
    }
    classert_count_launch(count, launch);
    uint before = classert_add(count, share);
    if (before > 256 && !owner)
        atomic_cmpxchg(flood, 0u, slot + 1);
    return !before && !count[1];
}

/* Reserves `words` in an area of the log, and returns where they start. If they do not fit, it
 * returns UINT_MAX, and writes the zero that ends the area's list. */
CLASSERT_INLINE uint classert_reserve(volatile __global uint *used, __global ulong *area, uint room,
                                      uint words)
{
    uint at = *used > room ? UINT_MAX : atomic_add(used, words);
    if (at < room && words <= room - at)
        return at;
    if (at < room)
        area[at] = 0;
    return UINT_MAX;
}

/* The latest record that a work-item with this state has claimed. */
CLASSERT_INLINE __global ulong *classert_claimed(__global uint *log, uint state)
{
    uint unit = (state & CLASSERT_CLAIMED) >> CLASSERT_CLAIMED_SHIFT;
    return (__global ulong *)(log + CLASSERT_RECORDS) + (unit - 1) * CLASSERT_RECORD_UNIT;
}

/* Counts a failure, writes its record if it is the site's first, and returns the work-item's new
 * state. A work-item that fails at one site again and again is counted once. */
CLASSERT_OUT_OF_LINE uint classert_record(__global uint *log, uint first_slot,
                                          classert_spread spread, uint state, uint site, uint path,
                                          uint values, ulong a, ulong b, ulong c)
{
    if ((state & CLASSERT_LAST_SITE) == site + 1 || state & CLASSERT_MUTED)
        return state;
    state = (state & ~CLASSERT_LAST_SITE) | (site + 1);
    classert_draw(log, first_slot + site, spread);
    if (!classert_count(log, first_slot + site, (uint)spread))
        return state;
    if (state & CLASSERT_SUPPRESSED)
        log[CLASSERT_ANY_SUPPRESSED] = 1;
    __global ulong *area = (__global ulong *)(log + CLASSERT_RECORDS);
    uint words = (CLASSERT_VALUES + values + CLASSERT_RECORD_UNIT - 1) & -CLASSERT_RECORD_UNIT;
    uint at = classert_reserve(log + CLASSERT_RECORDS_USED, area, CLASSERT_RECORD_ROOM, words);
    if (at == UINT_MAX)
        return state;
    area[at + CLASSERT_SLOT] = (ulong)state << 32 | (first_slot + site + 1);
    area[at + CLASSERT_PATH] = path;
    area[at + CLASSERT_VALUES] = a;
    area[at + CLASSERT_VALUES + 1] = b;
    area[at + CLASSERT_VALUES + 2] = c;
    return (state & ~CLASSERT_CLAIMED) | (at / CLASSERT_RECORD_UNIT + 1) << CLASSERT_CLAIMED_SHIFT;
}

#define CLASSERT_SPREAD_OF(group)                                        \
    (CLASSERT_CELLS_OF(cx) | (uint)cx->launch << CLASSERT_LAUNCH_SHIFT | \
     (uint)(group) % (1 << CLASSERT_LAUNCH_SHIFT))
#define CLASSERT_SPREAD CLASSERT_SPREAD_OF(CLASSERT_GROUP_OF(cx))

/* Records a failure with its first three values. Returns whether it claimed the site's record, to
 * which classert_values then leads. */
CLASSERT_INLINE int classert_fail(classert_context *cx, uint site, uint path, uint values, ulong a,
                                  ulong b, ulong c)
{
    uint before = cx->state;
    cx->state = classert_record(cx->log, cx->first_slot, CLASSERT_SPREAD, before, site, path,
                                values, a, b, c);
    return ((before ^ cx->state) & CLASSERT_CLAIMED) != 0;
}

CLASSERT_INLINE __global ulong *classert_values(classert_context *cx)
{
    return classert_claimed(cx->log, cx->state) + CLASSERT_VALUES;
}

/* Tells the host that the log is not empty. A host that gives a bell need not read a log while the
 * bell is zero. */
CLASSERT_INLINE void classert_ring(classert_context *cx)
{
    if (cx->bell)
        *cx->bell = 1;
}

CLASSERT_INLINE void classert_put_ids(classert_context *cx, __global ulong *record)
{
    record[CLASSERT_LAUNCH] = cx->launch;
    record[CLASSERT_GLOBAL_ID] = CLASSERT_ITEM(cx, 0);
    record[CLASSERT_GLOBAL_ID + 1] = CLASSERT_ITEM(cx, 1);
    record[CLASSERT_GLOBAL_ID + 2] = CLASSERT_ITEM(cx, 2);
}

/* Stores where the work-item is, but for what a context has asked for early. */
CLASSERT_ASKS_IDS void classert_put_place(__global ulong *record)
{
#ifndef CLASSERT_EARLY_IDS
    record[CLASSERT_DIMENSIONS] = get_work_dim();
    record[CLASSERT_GLOBAL_ID] = get_global_id(0);
    record[CLASSERT_GLOBAL_ID + 1] = get_global_id(1);
    record[CLASSERT_GLOBAL_ID + 2] = get_global_id(2);
#endif
    record[CLASSERT_GROUP_ID] = get_group_id(0);
    record[CLASSERT_GROUP_ID + 1] = get_group_id(1);
    record[CLASSERT_GROUP_ID + 2] = get_group_id(2);
    record[CLASSERT_LOCAL_ID] = get_local_id(0);
    record[CLASSERT_LOCAL_ID + 1] = get_local_id(1);
    record[CLASSERT_LOCAL_ID + 2] = get_local_id(2);
}

/* Copies the launch and the ids from a work-item's latest record to its earlier ones. A loop in the
 * kernel itself would keep every id in registers, and so lower a GPU's occupancy. */
CLASSERT_OUT_OF_LINE void classert_copy_ids(__global uint *log, uint state)
{
    for (;;) {
        volatile __global ulong *from = classert_claimed(log, state);
        uint earlier = (uint)(from[CLASSERT_SLOT] >> 32) & CLASSERT_CLAIMED;
        /* Each record points to an earlier one, unless the kernel has overwritten the log. */
        if (!earlier || earlier >= (state & CLASSERT_CLAIMED))
            return;
        state = earlier;
        for (uint word = CLASSERT_LAUNCH; word < CLASSERT_VALUES; word++)
            if (word != CLASSERT_PATH)
                classert_claimed(log, state)[word] = from[word];
    }
}

/* The last thing that a kernel does: it completes the records that this work-item claimed. */
CLASSERT_INLINE void classert_leave(classert_context *cx)
{
    CLASSERT_EACH_CHECK(LEAVE)
    if (!CLASSERT_RARELY(cx->state & CLASSERT_CLAIMED))
        return;
    __global ulong *record = classert_claimed(cx->log, cx->state);
    classert_put_place(record);
    record[CLASSERT_LAUNCH] = cx->launch;
#ifdef CLASSERT_EARLY_IDS
    classert_put_ids(cx, record);
    record[CLASSERT_DIMENSIONS] = cx->dimensions;
#endif
    classert_ring(cx);
    classert_copy_ids(cx->log, cx->state);
}

/* A compiler can see that this is not 0. It would otherwise give a loop that steps by it an endless
 * copy, and PoCL miscompiles a kernel that has one beside a barrier. */
CLASSERT_INLINE uint classert_group_size(void)
{
    return ((uint)(get_local_size(0) * get_local_size(1) * get_local_size(2) - 1) & 0xffffff) + 1;
}

/* The work-group's number, over all dimensions. */
CLASSERT_INLINE ulong classert_group_id(void)
{
    return ((ulong)get_group_id(2) * get_num_groups(1) + get_group_id(1)) * get_num_groups(0) +
           get_group_id(0);
}

/* The work-item's number in its group, over all dimensions. */
CLASSERT_INLINE uint classert_local_id(void)
{
    return (get_local_id(2) * get_local_size(1) + get_local_id(1)) * get_local_size(0) +
           get_local_id(0);
}

/* Starts a line of PRINT and returns where its values go, or counts it as lost and returns 0. */
CLASSERT_INLINE __global ulong *classert_line(classert_context *cx, uint site, uint values)
{
#ifdef CLASSERT_PRINTS /* from --print-launches and --print-items */
    if (!CLASSERT_PRINTS(cx->launch, CLASSERT_ITEM(cx, 0), CLASSERT_ITEM(cx, 1),
                         CLASSERT_ITEM(cx, 2)))
        return 0;
#endif
    __global ulong *area = (__global ulong *)cx->log + cx->lines_start;
    uint at = classert_reserve(cx->log + CLASSERT_LINES_USED, area, cx->lines_room,
                               CLASSERT_LINE_VALUES + values);
    if (at == UINT_MAX) {
        if (classert_count(cx->log, cx->first_slot + site, (uint)CLASSERT_SPREAD))
            classert_ring(cx);
        return 0;
    }
    if (!at)
        classert_ring(cx);
    area[at + CLASSERT_SLOT] = (ulong)CLASSERT_WORK_DIM(cx) << 32 | (cx->first_slot + site + 1);
    classert_put_ids(cx, area + at);
    return area + at + CLASSERT_LINE_VALUES;
}

/* A kernel ends with CLASSERT_LEAVE, and returns with CLASSERT_RETURN. No goto may enter a join's
 * scope, so where there are joins, the work-item leaves as its context goes out of scope. */
#ifdef CLASSERT_JOINS
#define CLASSERT_LEAVES __attribute__((cleanup(classert_leave)))
#define CLASSERT_RETURN return
#define CLASSERT_LEAVE
#else
#define CLASSERT_LEAVES
#define CLASSERT_RETURN goto classert_exit
#define CLASSERT_LEAVE \
    classert_exit:     \
    classert_leave(classert_cx);
#endif

/* The first lines of a kernel, whose parameters end with CLASSERT_HIDDEN_PARAMETERS. */
#define CLASSERT_ENTER                                                                           \
    CLASSERT_ALLOW_CLEANUP classert_context classert_own CLASSERT_LEAVES,                        \
        *classert_cx = &classert_own;                                                            \
    const uint classert_path = 0;                                                                \
    classert_enter(                                                                              \
        classert_cx, (__global uint *)classert_log, (__global uint *)classert_bell,              \
        classert_launch.word[CLASSERT_LAUNCH_NUMBER], classert_launch.word[CLASSERT_FIRST_SLOT], \
        classert_launch.word[CLASSERT_LINES_START], classert_launch.word[CLASSERT_LINES_ROOM]); \
    classert_own.is_on_trial = classert_launch.word[CLASSERT_LAUNCH_FLAGS] & CLASSERT_ON_TRIAL
