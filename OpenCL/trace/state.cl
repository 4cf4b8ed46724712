/* What a work-item keeps for its trace, as a part of its context. trace.cl has the rest. */
typedef struct {
    __global ulong *order; /* 0 in a work-item that is not traced */
    uint next;             /* the slot to write, with the flags of trace.cl */
    ulong steps;
} classert_tracer;

struct classert_context;
CLASSERT_LONG_TEST void classert_trace_leave(struct classert_context *cx, ulong x, ulong y, ulong z);

#define CLASSERT_TRACE_CONTEXT classert_tracer tracer;
#define CLASSERT_TRACE_LEAVE \
    classert_trace_leave(cx, CLASSERT_ITEM(cx, 0), CLASSERT_ITEM(cx, 1), CLASSERT_ITEM(cx, 2));

#if CLASSERT_SETTING_TRACE
#undef CLASSERT_PRINTS
#define CLASSERT_PRINTS(launch, x, y, z) 0
#undef printf
#define printf(classert_arguments...) ({ (void)(classert_arguments); 0; })
#endif
