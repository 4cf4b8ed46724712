/* Ends a loop that a suppressed result would keep alive for ever, such as a search for a sentinel
 * past a buffer's end. Nothing can tell that from a long loop, so a count of turns decides. */

enum {
    CLASSERT_MOST_TURNS = 1 << 20,
    CLASSERT_FEWER_TURNS = 1 << 10, /* after the first cut, so that all work-items end soon */
};

CLASSERT_OUT_OF_LINE int classert_cut_loop(volatile __global uint *log, uint slot, uint turns)
{
    if (log[CLASSERT_CUT_LOOP])
        return 1;
    if (turns < CLASSERT_MOST_TURNS)
        return 0;
    atomic_cmpxchg(log + CLASSERT_CUT_LOOP, 0u, slot + 1);
    return 1;
}

/* Whether a loop takes another turn, given its own test. One that was cut keeps its count just below
 * the limit, so that it is cut at once if an outer loop enters it again. */
CLASSERT_CALLED bool classert_go_on(classert_context *cx, uint site, uint *turns, bool test)
{
    if (!test)
        return 0;
    if (!CLASSERT_RARELY(cx->state & CLASSERT_SUPPRESSED) || ++*turns % CLASSERT_FEWER_TURNS ||
        !classert_cut_loop(cx->log, cx->first_slot + site, *turns))
        return 1;
    --*turns;
    return 0;
}

/* The same for a loop with a barrier. A whole work-group must leave that together, so the answer
 * depends on nothing that differs between its work-items. */
CLASSERT_CALLED bool classert_all_go_on(classert_context *cx, uint site, uint *turns, bool test)
{
    if (!test)
        return 0;
    volatile __global uint *log = cx->log;
    if (!CLASSERT_RARELY(++*turns % CLASSERT_MOST_TURNS == 0) || !log[CLASSERT_ANY_SUPPRESSED])
        return 1;
    classert_cut_loop(log, cx->first_slot + site, CLASSERT_MOST_TURNS);
    --*turns;
    return 0;
}
