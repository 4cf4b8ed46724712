/* What a twin does with the lanes of a warp on NVIDIA. Other drivers get no code from this file. */
#ifdef __NV_CL_C_VERSION
/* The lanes of this warp that are here now, as bits. */
CLASSERT_INLINE uint classert_lanes(void)
{
    uint lanes;
    __asm__ volatile("activemask.b32 %0;" : "=r"(lanes));
    return lanes;
}

CLASSERT_INLINE bool classert_holds_for_all(int condition)
{
    int holds;
    __asm__ volatile("{ .reg .pred p; .reg .b32 m; setp.ne.s32 p, %1, 0; activemask.b32 m; "
                     "vote.sync.all.pred p, p, m; selp.s32 %0, 1, 0, p; }"
                     : "=r"(holds)
                     : "r"(condition));
    return holds;
}
#endif

/* Lanes that come to a PART together also leave its MEET together, which NVIDIA would not see to
 * beside our atomics: see src/instrument/output/lockstep.h. An inlined twin needs that only if one of
 * its checks has some on its usual path.
 *
 * Lanes that have waited for each other do not yet run as one. They do from the end of a branch that
 * they began as one, so all stands in a branch that every lane takes. That needs one way out. So a
 * jump makes a DETOUR to the MEET, where it notes its way, and the compiler must not see which. */
#if defined(__NV_CL_C_VERSION) && (!CLASSERT_INLINED || CLASSERT_PARTS_LANES)
CLASSERT_INLINE bool classert_is_among(uint lanes)
{
    uint own;
    __asm__ volatile("mov.u32 %0, %%lanemask_eq;" : "=r"(own));
    return __builtin_expect((lanes & own) != 0, 1);
}

CLASSERT_INLINE void classert_wait_for(uint lanes)
{
    __asm__ volatile("bar.warp.sync %0;" : : "r"(lanes));
}

#define CLASSERT_PART_BLOCK                              \
    {                                                    \
        const uint classert_together = classert_lanes(); \
        if (classert_is_among(classert_together)) {
#define CLASSERT_MEET_BLOCK classert_wait_for(classert_together); } }
#define CLASSERT_PART_OPEN (CLASSERT_PART_BLOCK
#define CLASSERT_MEET_OPEN ; CLASSERT_MEET_BLOCK)
#define CLASSERT_PART_VALUE(type) ({ type classert_chosen = 0; CLASSERT_PART_BLOCK classert_chosen = (
#define CLASSERT_MEET_VALUE ); CLASSERT_MEET_BLOCK classert_chosen; })
#define CLASSERT_OPEN (
#define CLASSERT_CLOSE )
#define CLASSERT_PART_JUMPS(n) { __label__ classert_end##n; int classert_way##n = -1; CLASSERT_PART_BLOCK
#define CLASSERT_DETOUR(n, way) if (1) { classert_way##n = way; goto classert_end##n; } else
#define CLASSERT_MEET_JUMPS(n, resumes) \
    ; classert_end##n: CLASSERT_MEET_BLOCK __asm__ volatile("" : "+r"(classert_way##n)); resumes }
#define CLASSERT_RESUME(n, way) if (classert_way##n == way)
#else
#define CLASSERT_PART_BLOCK
#define CLASSERT_MEET_BLOCK
#define CLASSERT_PART_OPEN
#define CLASSERT_MEET_OPEN
#define CLASSERT_PART_VALUE(type)
#define CLASSERT_MEET_VALUE
#define CLASSERT_OPEN
#define CLASSERT_CLOSE
#define CLASSERT_PART_JUMPS(n)
#define CLASSERT_DETOUR(n, way)
#define CLASSERT_MEET_JUMPS(n, resumes)
#endif
