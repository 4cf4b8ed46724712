/* How the groups of a doubled kernel choose between its two copies, which state.cl describes. */

#ifdef CLASSERT_DOUBLED
CLASSERT_INLINE bool classert_group_is_traced(__global ulong *orders, uint count)
{
    bool is_traced = false;
#pragma nounroll
    for (__global ulong *order = orders; count--; order += CLASSERT_ORDER_WORDS) {
        bool is_inside = true;
#pragma unroll
        for (uint axis = 0; axis < 3; axis++)
            is_inside &= order[CLASSERT_TRACED_ID + axis] - get_global_offset(axis) -
                             get_group_id(axis) * get_local_size(axis) < get_local_size(axis);
        is_traced |= is_inside;
    }
    return is_traced;
}

/* The user's code stays a kernel, since only a kernel may have local variables. */
#define CLASSERT_DOUBLED_KERNEL __attribute__((always_inline)) __kernel void

/* The body of the kernel that is launched. Both copies share one set of local variables. */
#define CLASSERT_RUN_EITHER(doubled, classert_arguments...)                                    \
    if (CLASSERT_RARELY(classert_group_is_traced(classert_orders, classert_order_count))) {    \
        __builtin_assume(classert_orders != 0);                                                \
        doubled(classert_arguments classert_log, classert_bell, classert_launch,               \
                classert_orders, classert_order_count);                                        \
    } else {                                                                                   \
        doubled(classert_arguments classert_log, classert_bell, classert_launch, 0, 0);        \
    }

/* For a loop that is too large to unroll with its steps. Its test gains a term that never holds, but
 * that hides the number of turns in the copy that traces. */
#define CLASSERT_UNROLL_UNTRACED _Pragma("unroll")
#define CLASSERT_HIDE_TURNS (CLASSERT_TRACES(classert_cx) & (classert_cx->tracer.steps == ULONG_MAX)) |
#else
#define CLASSERT_UNROLL_UNTRACED
#define CLASSERT_HIDE_TURNS
#endif
