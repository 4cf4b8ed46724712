/* How a work-item changes its pace: see src/instrument/checks/nan/sprints.h. */

#define CLASSERT_IN_SPRINT (CLASSERT_SPRINTS && classert_cx->pace == CLASSERT_SPRINT)

/* This stands before the test of each step. */
#if CLASSERT_SPRINTS
#define CLASSERT_UNLESS_IN_SPRINT(goal, is_special)                       \
    if (classert_cx->pace != CLASSERT_WALK && goal >> CLASSERT_USE_SHIFT) \
        classert_cx->uses_special |= (is_special);                        \
    if (!CLASSERT_IN_SPRINT)
#else
#define CLASSERT_UNLESS_IN_SPRINT(goal, is_special)
#endif

/* Returns the pace so far. Within another sprint or its rerun, that stays as it is. */
CLASSERT_INLINE uint classert_begin_sprint(classert_context *cx)
{
    const uint outer = cx->pace;
    cx->pace = outer == CLASSERT_WALK ? CLASSERT_SPRINT : outer;
    cx->uses_special &= outer != CLASSERT_WALK;
    return outer;
}

/* The other checks have seen it all in the sprint, so they are muted. The lanes of a warp that need no
 * rerun wait, or they might change the memory that it reads. */
#define CLASSERT_BEGIN_RERUN(outer, leaves_special, specials_left)       \
    CLASSERT_PART_BLOCK                                                  \
    if (outer == CLASSERT_WALK &&                                        \
        CLASSERT_SELDOM((classert_cx->uses_special | (leaves_special)) & \
                        !(classert_cx->state & CLASSERT_MUTED))) {       \
        const int classert_left = specials_left;                         \
        const bool classert_used = classert_cx->uses_special;            \
        CLASSERT_FORGET_MEMORY;                                          \
        classert_cx->uses_special = 0;                                   \
        classert_cx->pace = CLASSERT_RERUN;                              \
        classert_cx->state |= CLASSERT_MUTED;

/* A rerun may round otherwise, and not make what the sprint made. That is recorded at the site `gap`.
 * All paths end with one store of the outer pace, by which NVIDIA's compiler can tell that the pace is
 * a constant. */
#define CLASSERT_END_RERUN(outer, gap, specials_left)                                          \
        classert_cx->state &= ~CLASSERT_MUTED;                                                 \
        if (((specials_left) < classert_left) | (classert_cx->uses_special < classert_used))  \
            classert_fail(classert_cx, gap, classert_path, 0, 0, 0, 0);                        \
    }                                                                                          \
    CLASSERT_MEET_BLOCK                                                                        \
    classert_cx->pace = outer;
