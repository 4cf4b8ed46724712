/* Writes the trace of the work-items that the orders name: see layout.h. Every other work-item makes
 * the same calls, and returns from each at once, unless the kernel is doubled: see state.cl. */

#define CLASSERT_TRACE_PARAMETERS __global ulong *classert_orders, ulong classert_order_count
#define CLASSERT_TRACE_ENTER classert_start_trace(classert_cx, classert_orders, classert_order_count)

/* A trace that is stopping goes on until a step ends. */
enum { CLASSERT_IS_STOPPING = 1 << 29, CLASSERT_HAS_STOPPED = 1 << 30 };

/* The word of an order's last slot that is ULONG_MAX until the ring has been filled. */
CLASSERT_INLINE __global ulong *classert_last_step(__global ulong *order)
{
    return order + order[CLASSERT_TRACE_SLOTS] +
           (order[CLASSERT_TRACE_ROOM] - 1) * CLASSERT_SLOT_WORDS + CLASSERT_SLOT_STEP;
}

CLASSERT_OUT_OF_LINE __global ulong *classert_find_order(__global ulong *orders, ulong count, ulong x,
                                                         ulong y, ulong z)
{
    __global ulong *found = 0;
    for (__global ulong *order = orders; count--; order += CLASSERT_ORDER_WORDS)
        if (!order[CLASSERT_TRACE_ROOM] | ((order[CLASSERT_TRACED_ID] == x) &
            (order[CLASSERT_TRACED_ID + 1] == y) & (order[CLASSERT_TRACED_ID + 2] == z)))
            found = order;
    if (found && found[CLASSERT_TRACE_ROOM])
        *classert_last_step(found) = ULONG_MAX;
    return found;
}

CLASSERT_INLINE void classert_start_trace(classert_context *cx, __global ulong *orders, ulong count)
{
    cx->tracer = (classert_tracer){0};
#ifdef CLASSERT_DOUBLED
    if (!orders)
        return;
    cx->tracer.is_in_traced_group = true;
#endif
    __global ulong *order = cx->tracer.order = classert_find_order(
        orders, count, CLASSERT_ITEM(cx, 0), CLASSERT_ITEM(cx, 1), CLASSERT_ITEM(cx, 2));
#ifdef CLASSERT_DOUBLED
    cx->tracer.slots = order ? order + order[CLASSERT_TRACE_SLOTS] : 0;
    cx->tracer.room = (uint)orders[CLASSERT_TRACE_ROOM];
#endif
}

CLASSERT_INLINE bool classert_stops_at(__global ulong *order, uint row, uint number)
{
    return ((__global uchar *)(order + order[row]))[number];
}

/* Writes one slot, and returns the number of the next. In a doubled kernel `slots` is 0 for a
 * work-item that only counts. */
CLASSERT_INLINE uint classert_write_slot(__global ulong *slots, uint room, uint at, ulong steps,
                                         uint state, uint path, uint point, uint part, ulong bits)
{
    __global ulong *slot = slots + (ulong)at * CLASSERT_SLOT_WORDS;
    ulong4 words = (ulong4)((ulong)path << 32 | point,
                            (ulong)(state & CLASSERT_LAST_SITE) << 32 | part, steps, bits);
#ifdef CLASSERT_DOUBLED
    /* Wider stores take longer, since their operands have to be gathered first. */
    __asm__ volatile("{ .reg .pred p; setp.ne.u64 p, %0, 0; @p st.global.u64 [%1], %2; "
                     "@p st.global.u64 [%1 + 8], %3; @p st.global.u64 [%1 + 16], %4; "
                     "@p st.global.u64 [%1 + 24], %5; }"
                     :
                     : "l"(slots), "l"(slot), "l"(words.x), "l"(words.y), "l"(words.z), "l"(words.w));
#else
    vstore4(words, 0, slot);
#endif
    return at + 1 == room ? room / 2 : at + 1;
}

#ifdef CLASSERT_DOUBLED
#define CLASSERT_TRACES(cx) (cx)->tracer.is_in_traced_group
#else
#define CLASSERT_TRACES(cx) CLASSERT_RARELY((cx)->tracer.order)
#endif

/* Writes one slot, and returns the tracer's new `next`. */
CLASSERT_OUT_OF_LINE uint classert_put_slot(__global ulong *order, uint next, ulong steps, uint state,
                                            uint path, uint point, uint part, ulong bits)
{
    if (next & CLASSERT_HAS_STOPPED)
        return next;
    uint room = (uint)order[CLASSERT_TRACE_ROOM], failed = state & CLASSERT_LAST_SITE;
    uint at = next & (CLASSERT_IS_STOPPING - 1);
    if (room)
        at = classert_write_slot(order + order[CLASSERT_TRACE_SLOTS], room, at, steps, state, path,
                                 point, part, bits);
    bool stops = next & CLASSERT_IS_STOPPING ||
                 (failed && classert_stops_at(order, CLASSERT_STOP_SITES, failed)) ||
                 (state & CLASSERT_MUTED && classert_stops_at(order, CLASSERT_STOP_SITES, 0));
    return at | (!stops ? 0 : point & CLASSERT_ENDS_STEP ? CLASSERT_HAS_STOPPED : CLASSERT_IS_STOPPING);
}

CLASSERT_INLINE void classert_trace_slot(classert_context *cx, uint path, uint point, uint part,
                                         ulong bits)
{
#ifdef CLASSERT_DOUBLED
    cx->tracer.next = classert_write_slot(cx->tracer.slots, cx->tracer.room, cx->tracer.next,
                                          cx->tracer.steps, cx->state, path, point, part, bits);
#else
    cx->tracer.next = classert_put_slot(cx->tracer.order, cx->tracer.next, cx->tracer.steps,
                                        cx->state, path, point, part, bits);
#endif
    cx->tracer.steps += point & CLASSERT_ENDS_STEP;
}

/* For a scalar, or for the end of a step. */
CLASSERT_LONG_TEST void classert_trace(classert_context *cx, uint path, uint point, ulong bits)
{
    if (CLASSERT_TRACES(cx))
        classert_trace_slot(cx, path, point, 0, bits);
}

CLASSERT_LONG_TEST void classert_trace_index(classert_context *cx, uint path, uint point, uint which,
                                             ulong bits)
{
    if (CLASSERT_TRACES(cx))
        classert_trace_slot(cx, path, point, which, bits);
}

CLASSERT_OUT_OF_LINE uint classert_put_bytes(__global ulong *order, uint next, ulong steps, uint state,
                                             uint path, uint point, const __private uchar *bytes,
                                             uint size)
{
    for (uint start = 0; start < size; start += 8) {
        ulong bits = 0;
        for (uint i = 0; i < 8 && start + i < size; i++)
            bits |= (ulong)bytes[start + i] << 8 * i;
        next = classert_put_slot(order, next, steps, state, path,
                                 start + 8 >= size ? point : point & ~CLASSERT_ENDS_STEP, start / 8, bits);
    }
    return next;
}

CLASSERT_LONG_TEST void classert_trace_bytes(classert_context *cx, uint path, uint point,
                                             const __private void *bytes, uint size)
{
    if (!CLASSERT_RARELY(cx->tracer.order))
        return;
    cx->tracer.next =
        classert_put_bytes(cx->tracer.order, cx->tracer.next, cx->tracer.steps, cx->state, path, point,
                           (const __private uchar *)bytes,
                           size < CLASSERT_MOST_TRACED_BYTES ? size : CLASSERT_MOST_TRACED_BYTES);
    cx->tracer.steps += point & CLASSERT_ENDS_STEP;
}

/* A vector whose address is taken lies in memory. Where the test is inlined, only the work-item that
 * is traced makes such a copy. */
#ifdef CLASSERT_DOUBLED
#define CLASSERT_TRACE_VECTOR(point, type, value)                                              \
    if (CLASSERT_TRACES(classert_cx)) {                                                        \
        enum { classert_last = (sizeof(type) - 1) / 8 };                                       \
        union { ulong words[classert_last + 1]; type whole; } classert_copy = {};              \
        classert_copy.whole = value;                                                           \
        _Pragma("unroll") for (uint classert_at = 0; classert_at <= classert_last; classert_at++) \
            classert_trace_slot(classert_cx, classert_path,                                    \
                                point & ~(classert_at < classert_last ? CLASSERT_ENDS_STEP : 0), \
                                classert_at, classert_copy.words[classert_at]);                \
    }
#elif defined(__NV_CL_C_VERSION) && CLASSERT_INLINED
#define CLASSERT_TRACE_VECTOR(point, type, value)                                              \
    if (CLASSERT_RARELY(classert_cx->tracer.order)) {                                          \
        type classert_copy = value;                                                            \
        classert_trace_bytes(classert_cx, classert_path, point, &classert_copy, sizeof(type)); \
    }
#else
#define CLASSERT_TRACE_VECTOR(point, type, value)                                              \
    {                                                                                          \
        type classert_copy = value;                                                            \
        classert_trace_bytes(classert_cx, classert_path, point, &classert_copy, sizeof(type)); \
    }
#endif

/* Writes where an address lies, and returns that offset. Where the object is not known, that is the
 * address itself. */
CLASSERT_INLINE ulong classert_trace_address(classert_context *cx, uint path, uint point,
                                             classert_object *object, ulong address)
{
    *object = classert_resolve(cx, *object, address, 1, 0);
    bool is_known = (object->id & CLASSERT_NUMBER_MASK) >= CLASSERT_FIRST_OBJECT;
    ulong offset = is_known ? address - object->base : address;
    /* Some devices have 32-bit local addresses, so a pointer just before an object has wrapped. */
    if (is_known && !(object->id & CLASSERT_IN_GLOBAL) && offset <= UINT_MAX)
        offset = (int)offset;
    classert_trace_slot(cx, path, point, object->id, offset);
    return offset;
}

CLASSERT_LONG_TEST void classert_trace_pointer(classert_context *cx, uint path, uint point,
                                               classert_object object, ulong address)
{
    if (CLASSERT_TRACES(cx))
        classert_trace_address(cx, path, point, &object, address);
}

CLASSERT_OUT_OF_LINE uint classert_stop_flag(__global ulong *order, uint point, uint id, ulong offset,
                                             ulong bytes)
{
    return (long)offset < (long)order[CLASSERT_STOP_END] &&
                   (long)(offset + bytes) > (long)order[CLASSERT_STOP_START] &&
                   classert_stops_at(order, CLASSERT_STOP_VALUES, point >> CLASSERT_POINT_SHIFT) &&
                   classert_stops_at(order, CLASSERT_STOP_OBJECTS, id & CLASSERT_NUMBER_MASK)
               ? CLASSERT_IS_STOPPING
               : 0;
}

/* For an access to `bytes` that start `inner` bytes into the element at `address`. */
CLASSERT_LONG_TEST void classert_trace_place(classert_context *cx, uint path, uint point,
                                             classert_object object, ulong address, ulong inner,
                                             ulong bytes)
{
    if (!CLASSERT_TRACES(cx))
        return;
    ulong offset = classert_trace_address(cx, path, point, &object, address);
    if (!(CLASSERT_SETTING_TRACE & CLASSERT_NEVER_STOPS))
        cx->tracer.next |= classert_stop_flag(cx->tracer.order, point, object.id, offset + inner, bytes);
}

CLASSERT_OUT_OF_LINE void classert_end_trace(__global ulong *order, uint next, ulong steps, uint state,
                                             ulong x, ulong y, ulong z)
{
    next = classert_put_slot(order, next, steps, state, 0, CLASSERT_LAST_POINT, 0, 0);
    if (order[CLASSERT_TRACE_ROOM]) {
        order[CLASSERT_TRACE_NEXT] = next & (CLASSERT_IS_STOPPING - 1);
        order[CLASSERT_TRACE_WRAPPED] = *classert_last_step(order) != ULONG_MAX;
    }
    if (next & CLASSERT_HAS_STOPPED &&
        !atomic_inc((volatile __global uint *)(order + CLASSERT_TRACE_STOPPED))) {
        order[CLASSERT_TRACED_ID] = x;
        order[CLASSERT_TRACED_ID + 1] = y;
        order[CLASSERT_TRACED_ID + 2] = z;
    }
}

CLASSERT_LONG_TEST void classert_trace_leave(classert_context *cx, ulong x, ulong y, ulong z)
{
    if (CLASSERT_RARELY(cx->tracer.order))
        classert_end_trace(cx->tracer.order, cx->tracer.next, cx->tracer.steps, cx->state, x, y, z);
}
