/* The bounds and access checks. Each returns whether the operation may go ahead. A site has the
 * kind bounds, and the one after it, where the memory can be a buffer, has the kind access.
 * The instrumenter defines CLASSERT_BOUNDS as 0 or 1. */

#define CLASSERT_ADDRESS_IN(space, through)                               \
    CLASSERT_INLINE __attribute__((overloadable)) ulong classert_address( \
        const volatile space void *pointer)                               \
    {                                                                     \
        return (ulong)(through)pointer;                                   \
    }

#ifdef cl_intel_vec_len_hint
/* The vectoriser of Intel's CPU runtime crashes on the number of a private pointer, unless that
 * goes by way of memory. */
CLASSERT_INLINE __attribute__((overloadable)) ulong classert_address(const volatile void *pointer)
{
    volatile ulong address = (ulong)pointer;
    return address;
}
CLASSERT_ADDRESS_IN(__global, ulong)
CLASSERT_ADDRESS_IN(__local, ulong)
CLASSERT_ADDRESS_IN(__constant, ulong)
#elif CLASSERT_GENERIC
/* A pointer's number changes when it becomes generic, so where it can, it always does. It cannot on
 * PoCL 3, whose OpenCL C 2.0 lacks that space although its macros promise it. */
#define CLASSERT_WIDEST                                                                         \
    __typeof__(__builtin_choose_expr(__builtin_types_compatible_p(int *, __private int *), 0UL, \
                                     (const volatile void *)0))
CLASSERT_ADDRESS_IN(, ulong)
CLASSERT_ADDRESS_IN(__global, CLASSERT_WIDEST)
CLASSERT_ADDRESS_IN(__local, CLASSERT_WIDEST)
CLASSERT_ADDRESS_IN(__constant, ulong)
#else
#define classert_address(pointer) ((ulong)(pointer))
#endif

CLASSERT_INLINE classert_object classert_object_at(ulong base, ulong size, uint id)
{
    classert_object object;
    object.base = base;
    object.size = size;
    object.id = id;
    return object;
}

CLASSERT_INLINE classert_object classert_unknown(void)
{
    return classert_object_at(0, ULONG_MAX, CLASSERT_UNKNOWN);
}

/* Local and private memory may start at address 0, but the first page of global memory is NULL. */
CLASSERT_INLINE classert_object classert_not_null(uint flags)
{
    return classert_object_at(4096, ULONG_MAX - 4096, CLASSERT_UNKNOWN | flags);
}

CLASSERT_INLINE classert_object classert_stray(void)
{
    return classert_object_at(0, 0, CLASSERT_STRAY | CLASSERT_IN_GLOBAL);
}

CLASSERT_INLINE classert_object classert_null(void)
{
    return classert_object_at(0, 0, CLASSERT_NULL);
}

CLASSERT_INLINE classert_object classert_argument(ulong pointer, ulong size, ulong offset_and_flags,
                                                  uint id)
{
    uint flags = ((uint)offset_and_flags << CLASSERT_FLAG_SHIFT) &
                 (CLASSERT_NO_WRITE | CLASSERT_NO_READ | CLASSERT_NULL_ARGUMENT);
    return classert_object_at(pointer - (offset_and_flags >> 8), size, id | flags);
}

CLASSERT_INLINE int classert_contains(classert_object object, ulong address, ulong bytes)
{
    return bytes <= object.size && address - object.base <= object.size - bytes;
}

/* An array inside `outer`. One that sticks out keeps the outer bounds, which it will break. */
CLASSERT_INLINE classert_object classert_part(classert_object outer, ulong base, ulong size,
                                              uint id)
{
    int inside = classert_contains(outer, base, size);
    return classert_object_at(inside ? base : outer.base, inside ? size : outer.size,
                              inside ? (outer.id & ~CLASSERT_NUMBER_MASK) | id : outer.id);
}

/* Finds the buffer that a stray pointer's access lies in. Of several, the one that allows it. */
CLASSERT_INLINE classert_object classert_resolve(classert_context *cx, classert_object object,
                                                 ulong address, ulong bytes, uint forbidden)
{
#if CLASSERT_BUFFERS
    if ((object.id & CLASSERT_NUMBER_MASK) != CLASSERT_STRAY)
        return object;
    int rank = 0;
    if (cx->open_world)
        object = classert_not_null(CLASSERT_IN_GLOBAL);
#pragma unroll
    for (int i = 0; i < CLASSERT_BUFFERS; i++) {
        classert_object buffer = cx->buffers[i];
        int fit = classert_contains(buffer, address, bytes)
                      ? 2 + !(buffer.id & forbidden)
                      : !cx->open_world && classert_contains(buffer, address, 1);
        if (fit > rank) {
            rank = fit;
            object = buffer;
        }
    }
#endif
    return object;
}

/* Past this, index * stride could wrap around into the object. */
CLASSERT_INLINE int classert_is_near(long index, uint stride)
{
    ulong reach = (1UL << 62) / stride;
    return (ulong)index + reach < 2 * reach;
}

/* The exact verdict on an access that missed the quick test. Returns the new state, whose top bit
 * says that the access may go ahead. */
CLASSERT_OUT_OF_LINE uint classert_judge(__global uint *log, uint first_slot, uint spread,
                                         uint state, uint site, uint path, ulong start, long index,
                                         uint stride, uint bytes, ulong size, uint id,
                                         uint forbidden)
{
    /* Some devices have 32-bit local addresses, so a pointer just before an object has wrapped. */
    if (!(id & CLASSERT_IN_GLOBAL) && start <= UINT_MAX && size <= INT_MAX)
        start = (int)start;
    ulong offset = start + (ulong)index * stride;
    int near = classert_is_near(index, stride);
    int inside = near && bytes <= size && offset <= size - bytes;
    ulong detail = (ulong)bytes << 32 | (inside ? id : id & ~CLASSERT_MISALIGNED);
    uint ahead = 1u << 31;
    if (CLASSERT_BOUNDS && (!inside || id & CLASSERT_MISALIGNED)) {
        if (!near) {
            offset = index;
            detail = (ulong)stride << 32 | (uint)detail | CLASSERT_BY_INDEX;
        }
        state |= CLASSERT_SUPPRESSED;
        ahead = 0;
    } else if (inside && id & forbidden) {
        site++;
    } else {
        return state | ahead;
    }
    return ahead | classert_record(log, first_slot, spread, state, site, path,
                                   CLASSERT_MEMORY_VALUES, offset, size, detail);
}

/* The quick tests. What does not depend on the index stays outside a loop. */
enum {
    CLASSERT_BY_OFFSET,      /* any index of 32 bits or fewer */
    CLASSERT_BY_LONG_OFFSET, /* any index */
    CLASSERT_BY_COUNT,       /* an index that is hardly ever negative */
    CLASSERT_BY_INT_COUNT,   /* the same, of type int: one 32-bit comparison */
};

/* An access of `bytes` at pointer + index * stride + inner. */
CLASSERT_INLINE int classert_check(classert_context *cx, uint site, uint path,
                                   classert_object object, ulong pointer, long index, uint stride,
                                   ulong inner, uint bytes, uint alignment, uint forbidden,
                                   int form)
{
    int misaligned = CLASSERT_BOUNDS && pointer % alignment && object.id & CLASSERT_IN_GLOBAL;
    ulong start = pointer - object.base + inner;
    ulong room =
        misaligned || object.id & forbidden || object.size < bytes ? 0 : object.size - bytes + 1;
    ulong count = start < room ? (room - start - 1) / stride + 1 : 0;
    int quick = form == CLASSERT_BY_INT_COUNT ? (uint)index < (count >> 31 ? 1u << 31 : (uint)count)
                : form == CLASSERT_BY_COUNT
                    ? (ulong)index < count
                    : (start + (ulong)index * stride < room) &
                          (form == CLASSERT_BY_OFFSET || classert_is_near(index, stride));
    if (!CLASSERT_RARELY(!quick))
        return 1;
    uint verdict = classert_judge(cx->log, cx->first_slot, CLASSERT_SPREAD, cx->state, site, path,
                                  start, index, stride, bytes, object.size,
                                  object.id | (misaligned ? CLASSERT_MISALIGNED : 0), forbidden);
    cx->state = verdict & INT_MAX;
    return verdict >> 31;
}

/* One dimension of an array, or the lanes of a vector. */
CLASSERT_INLINE int classert_check_index(classert_context *cx, uint site, uint path, long index,
                                         ulong count, uint stride, uint id)
{
    if (!CLASSERT_RARELY(CLASSERT_BOUNDS && (ulong)index >= count))
        return 1;
    cx->state |= CLASSERT_SUPPRESSED;
    classert_fail(cx, site, path, CLASSERT_MEMORY_VALUES, index, count * stride,
                  (ulong)stride << 32 | id | CLASSERT_BY_INDEX);
    return 0;
}

/* `count` elements, `step` apart. Returns how many of the first ones may be touched. */
CLASSERT_INLINE ulong classert_check_run(classert_context *cx, uint site, uint path,
                                         classert_object object, ulong pointer, ulong count,
                                         ulong step, uint bytes, uint alignment, uint forbidden)
{
    if (!count || !classert_check(cx, site, path, object, pointer, 0, bytes, 0, bytes, alignment,
                                  forbidden, CLASSERT_BY_OFFSET))
        return 0;
    ulong after = (object.size - (pointer - object.base)) / bytes - 1;
    if (!CLASSERT_BOUNDS || !step || count - 1 <= after / step)
        return count;
    ulong fit = after / step + 1;
    classert_check(cx, site, path, object, pointer, fit * step, bytes, 0, bytes, 1, 0,
                   CLASSERT_BY_LONG_OFFSET);
    return fit;
}
