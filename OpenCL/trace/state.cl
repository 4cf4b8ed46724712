/* What a work-item keeps for its trace, as a part of its context. trace.cl has the rest. */

#ifndef CLASSERT_SETTING_TRACE
#define CLASSERT_SETTING_TRACE 0
#endif

/* A test at each step would take several times as long as most steps do. So an inlined variant has
 * two copies of its kernel. Groups with no traced work-item run one that the compiler has cleared of
 * all tracing. In the other every work-item counts slots, and only the stores have a condition. */
#if defined(__NV_CL_C_VERSION) && CLASSERT_INLINED && CLASSERT_MAY_DOUBLE && \
    CLASSERT_SETTING_TRACE & CLASSERT_NEVER_STOPS
#define CLASSERT_DOUBLED
#endif

typedef struct {
    __global ulong *order; /* 0 in a work-item that is not traced */
    uint next;             /* the slot to write, with the flags of trace.cl */
    ulong steps;
#ifdef CLASSERT_DOUBLED
    __global ulong *slots;
    uint room;
    bool is_in_traced_group;
#endif
} classert_tracer;

struct classert_context;
CLASSERT_LONG_TEST void classert_trace_leave(struct classert_context *cx, ulong x, ulong y, ulong z);

#define CLASSERT_TRACE_CONTEXT classert_tracer tracer;
#define CLASSERT_TRACE_LEAVE \
    classert_trace_leave(cx, CLASSERT_ITEM(cx, 0), CLASSERT_ITEM(cx, 1), CLASSERT_ITEM(cx, 2));

#if CLASSERT_SETTING_TRACE & CLASSERT_RUNS_AGAIN
#undef CLASSERT_PRINTS
#define CLASSERT_PRINTS(launch, x, y, z) 0
#undef printf
#define printf(classert_arguments...) ({ (void)(classert_arguments); 0; })
#endif
