/* Ends a loop that a suppressed result would keep alive for ever, such as a search for a sentinel
 * past a buffer's end. Nothing can tell that from a long loop, so a count of turns decides. */

enum {
    CLASSERT_PATIENCE = 1 << 20,
    CLASSERT_SHORT_PATIENCE = 1 << 10, /* once a loop has been cut, so that a flood ends too */
};

CLASSERT_OUT_OF_LINE int classert_give_up(volatile __global uint *log, uint slot, uint turns)
{
    if (log[CLASSERT_CUT_LOOP])
        return 1;
    if (turns < CLASSERT_PATIENCE)
        return 0;
    atomic_cmpxchg(log + CLASSERT_CUT_LOOP, 0u, slot + 1);
    return 1;
}

/* A loop that gave up stays one turn short of doing so, in case an outer loop enters it again. */
CLASSERT_INLINE int classert_go_on(classert_context *cx, uint site, uint *turns)
{
    if (!CLASSERT_RARELY(cx->state & CLASSERT_SUPPRESSED) || ++*turns % CLASSERT_SHORT_PATIENCE ||
        !classert_give_up(cx->log, cx->first_slot + site, *turns))
        return 1;
    --*turns;
    return 0;
}

/* A whole work-group must leave a loop with a barrier together, so this asks nothing that differs
 * between its work-items. */
CLASSERT_INLINE int classert_all_go_on(classert_context *cx, uint site, uint *turns)
{
    volatile __global uint *log = cx->log;
    if (!CLASSERT_RARELY(++*turns % CLASSERT_PATIENCE == 0) || !log[CLASSERT_ANY_SUPPRESSED])
        return 1;
    classert_give_up(log, cx->first_slot + site, CLASSERT_PATIENCE);
    --*turns;
    return 0;
}
