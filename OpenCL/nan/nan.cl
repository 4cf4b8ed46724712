/* The nan check, which src/instrument/checks/nan/nan.h explains. Its functions run only for a value
 * that is not finite. No loop has constant limits, since rusticl would unroll it at every step. */

#define CLASSERT_UNKNOWN_ZERO (classert_cx->launch >> 48)

/* These test the bits of a float or a double. A compiler that is told that there are no NaNs
 * folds even that, so there the mask has a part that it cannot know to be zero. A volatile copy of
 * the bits would be slower, and PoCL 7 drops the branches that have one. */
#if defined(__FAST_RELAXED_MATH__) || __FINITE_MATH_ONLY__
#define CLASSERT_HIDDEN_ZERO CLASSERT_UNKNOWN_ZERO
#else
#define CLASSERT_HIDDEN_ZERO 0UL
#endif
#ifdef __NV_CL_C_VERSION
/* This is one instruction, which the compiler cannot see into. It is volatile so that a later test of
 * the same value, on a rare path, does not have the usual path keep this one's result. */
#define CLASSERT_IS_SPECIAL32(bits)                                                   \
    ({                                                                                \
        int classert_special;                                                         \
        __asm__ volatile("{ .reg .pred p; .reg .f32 a; abs.f32 a, %1; "               \
                         "setp.geu.f32 p, a, 0f7F800000; selp.s32 %0, 1, 0, p; }"     \
                         : "=r"(classert_special)                                     \
                         : "f"(as_float((uint)(bits))));                              \
        classert_special;                                                             \
    })
#else
#define CLASSERT_IS_SPECIAL32(bits) !(~(bits) & (0x7f800000u ^ (uint)CLASSERT_HIDDEN_ZERO << 16))
#endif
#define CLASSERT_IS_SPECIAL64(bits) !(~(bits) & (0x7ff0000000000000UL ^ CLASSERT_HIDDEN_ZERO << 48))

/* A site, how many words its values take, and the chain of calls that led to it. It is never 0. */
#define CLASSERT_MAKER(site, words, path) ((ulong)(path) << 32 | (words) << 18 | (site))

#define CLASSERT_SOURCE_IF(condition, sources, nth) \
    (-(uint)(condition) & (sources) & (uint)CLASSERT_LAST_HOLDER << CLASSERT_HOLDER_BITS * (nth))

/* A maker that runs again keeps its number as a suspect. Where none is free, it takes over the
 * last, so the values that came from that one are still reported. */
CLASSERT_INLINE uint classert_find_suspect(__private const classert_nans *nans, uint taken,
                                        ulong maker)
{
    uint found = 31 - clz(~taken & (taken + 1));
#pragma unroll 1
    for (uint suspect = 0; taken >> suspect; suspect++)
        found = taken >> suspect & (nans->makers[suspect] == maker) ? suspect : found;
    return found < CLASSERT_SUSPECTS ? found : CLASSERT_SUSPECTS - 1;
}

/* Gives the goal the marks of the sources, and these others. The reads do not wait for each other. */
CLASSERT_INLINE void classert_pass_marks(__private classert_nans *nans, uint sources, uint goal,
                                         uint mark)
{
    enum { BITS = CLASSERT_HOLDER_BITS, LAST = CLASSERT_LAST_HOLDER };
    __private ushort *marks = nans->marks;
    marks[goal & LAST] = (ushort)mark | marks[goal & CLASSERT_REPLACES ? 0 : goal & LAST] |
                         marks[sources & LAST] | marks[sources >> BITS & LAST] |
                         marks[sources >> 2 * BITS & LAST] | marks[sources >> 3 * BITS];
}

CLASSERT_OUT_OF_LINE uint classert_join_marks(__private classert_nans *nans, bool is_started,
                                              uint sources, uint goal, ulong maker)
{
    uint suspect = CLASSERT_SUSPECTS, mark = 0;
#pragma unroll 1
    for (uint i = is_started ? 0 : CLASSERT_HOLDERS; i--;)
        nans->marks[i] = 0;
    if (maker) {
        uint taken = is_started ? nans->taken : 0;
        suspect = classert_find_suspect(nans, taken, maker);
        nans->taken = taken | 1u << suspect;
        nans->makers[suspect] = maker;
        mark = 1u << suspect;
    }
    classert_pass_marks(nans, sources, goal, mark);
    return suspect;
}

/* Gives the goal the marks of the sources, and the maker as a suspect unless that is 0. Returns
 * that suspect's number, for the caller to put the values in, or else CLASSERT_SUSPECTS. */
CLASSERT_INLINE uint classert_set_mark(classert_context *cx, uint sources, uint goal, ulong maker)
{
    bool is_started = cx->has_nans;
    cx->has_nans = is_started | (maker != 0);
    if (!cx->has_nans)
        return CLASSERT_SUSPECTS;
    CLASSERT_IS_SELDOM;
    return classert_join_marks(cx->nans, is_started, sources, goal, maker);
}

/* All that a step of scalar floats does with a result that is not finite, before its end. One call
 * keeps the usual path short. An operand that the step lacks is 0. Returns `has_nans`. */
CLASSERT_OUT_OF_LINE bool classert_mark_floats(__private classert_nans *nans, bool has_nans,
                                               uint sources, uint goal, ulong maker, uint result,
                                               uint a, uint b, uint c)
{
    const bool from_a = !(~a & 0x7f800000u), from_b = !(~b & 0x7f800000u), from_c = !(~c & 0x7f800000u);
    if (from_a | from_b | from_c) {
        if (has_nans)
            classert_pass_marks(nans,
                                CLASSERT_SOURCE_IF(from_a, sources, 0) | CLASSERT_SOURCE_IF(from_b, sources, 1) |
                                    CLASSERT_SOURCE_IF(from_c, sources, 2),
                                goal, 0);
        return has_nans;
    }
    const uint suspect = classert_join_marks(nans, has_nans, 0, goal, maker);
    if (suspect < CLASSERT_SUSPECTS_WITH_VALUES) {
        __private ulong *values = nans->values[suspect];
        const uint last = ((uint)maker >> 18) - 1;
        values[min(2u, last)] = c;
        values[min(1u, last)] = b;
        values[0] = a;
        values[last] = result;
    }
    return 1;
}

/* Records a fault at each maker of the value that is used, and frees those suspects. The site
 * `use` is their other place. A suspect that has no values gives zeros. Returns the work-item's new
 * state. */
CLASSERT_OUT_OF_LINE uint classert_record_makers(__private classert_nans *nans, __global uint *log,
                                                 uint first_slot, classert_spread spread,
                                                 uint state, uint use)
{
    uint mark = nans->marks[CLASSERT_USED_HOLDER];
    nans->taken &= ~mark;
#pragma unroll 1
    for (uint i = mark ? CLASSERT_HOLDERS : 0; i--;)
        nans->marks[i] &= ~mark;
    for (uint suspect = 0; mark >> suspect; suspect++) {
        if (!(mark >> suspect & 1))
            continue;
        ulong maker = nans->makers[suspect];
        uint before = state, words = (uint)maker >> 18, path = (uint)(maker >> 32);
        state = classert_record(log, first_slot, spread, state, (uint)maker & CLASSERT_MOST_SITES,
                                path, words, 0, 0, 0);
        if (!((before ^ state) & CLASSERT_CLAIMED))
            continue;
        __global ulong *record = classert_claimed(log, state);
        record[CLASSERT_PATH] = (ulong)use << 32 | path;
#pragma unroll 1
        for (uint i = 0; i < words; i++)
            record[CLASSERT_VALUES + i] =
                suspect < CLASSERT_SUSPECTS_WITH_VALUES ? nans->values[suspect][i] : 0;
    }
    return state;
}

CLASSERT_INLINE void classert_end_step(classert_context *cx, uint goal)
{
    if (!(goal >> CLASSERT_USE_SHIFT && cx->has_nans))
        return;
    CLASSERT_IS_SELDOM;
    /* A rerun has muted only the other checks. */
    const uint muted = CLASSERT_IN_RERUN(cx) ? CLASSERT_MUTED : 0;
    cx->state = muted | classert_record_makers(cx->nans, cx->log, cx->first_slot, CLASSERT_SPREAD,
                                               cx->state & ~muted, goal >> CLASSERT_USE_SHIFT);
}

/* For a step that makes nothing, in a work-item that has suspects. */
CLASSERT_INLINE void classert_move_mark(classert_context *cx, uint sources, uint goal)
{
    CLASSERT_IS_SELDOM;
    /* This stays true. NVIDIA moves a call out of the usual path only if its result is used. */
    cx->has_nans = classert_join_marks(cx->nans, 1, sources, goal, 0) == CLASSERT_SUSPECTS;
    classert_end_step(cx, goal);
}
