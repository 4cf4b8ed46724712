/* The bounds and access checks. Each returns whether the operation may go ahead. Each access has a
 * site of the kind bounds. If its memory can be a buffer, the next site is its site of the kind
 * access. The instrumenter defines CLASSERT_BOUNDS as 0 or 1. */

CLASSERT_INLINE classert_object classert_object_at(ulong base, ulong size, uint id)
{
    classert_object object;
    object.base = base;
    object.size = size;
    object.id = id;
    CLASSERT_START_OBJECT(object);
#if CLASSERT_KEEPS
    object.entry_count = 0;
    object.entries = 0;
#endif
    return object;
}

/* For a pointer whose object is not known: every access passes. */
CLASSERT_INLINE classert_object classert_unknown(void)
{
    return classert_object_at(0, ULONG_MAX, CLASSERT_UNKNOWN);
}

/* Likewise, but an access near NULL fails. This is only for pointers that may be global, since
 * local and private memory may start at address 0. */
CLASSERT_INLINE classert_object classert_not_null(uint flags)
{
    return classert_object_at(4096, ULONG_MAX - 4096, CLASSERT_UNKNOWN | flags);
}

/* For a stray pointer: one whose object is not known, but has to be one of the kernel's buffers. */
CLASSERT_INLINE classert_object classert_stray(void)
{
    return classert_object_at(0, 0, CLASSERT_STRAY | CLASSERT_IN_GLOBAL);
}

CLASSERT_INLINE classert_object classert_null(void)
{
    return classert_object_at(0, 0, CLASSERT_NULL);
}

CLASSERT_INLINE classert_object classert_argument(ulong pointer, ulong size, ulong place, uint id)
{
    uint flags = CLASSERT_PLACE_FLAGS(place) &
                 (CLASSERT_NO_WRITE | CLASSERT_NO_READ | CLASSERT_NULL_ARGUMENT);
    return classert_object_at(pointer - CLASSERT_PLACE_OFFSET(place), size, id | flags);
}

CLASSERT_INLINE int classert_contains(classert_object object, ulong address, ulong bytes)
{
    return bytes <= object.size && address - object.base <= object.size - bytes;
}

/* Narrows an object to an array inside it. If the array does not lie wholly inside, the result is
 * `outer`, so that an access outside that still fails. */
CLASSERT_INLINE classert_object classert_part(classert_object outer, ulong base, ulong size,
                                              uint id)
{
    int inside = classert_contains(outer, base, size);
    classert_object part =
        classert_object_at(inside ? base : outer.base, inside ? size : outer.size,
                           inside ? (outer.id & ~CLASSERT_NUMBER_MASK) | id : outer.id);
    CLASSERT_NARROW_OBJECT(part, outer);
    return part;
}

/* Finds the buffer that a stray pointer's access lies in. If several arguments overlap there, it
 * prefers one whose flags allow the access. */
CLASSERT_CALLED classert_object classert_resolve(classert_context *cx, classert_object object,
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

/* Whether an index is small enough that index * stride cannot wrap around into the object. */
CLASSERT_INLINE int classert_is_near(long index, uint stride)
{
    ulong reach = (1UL << 62) / stride;
    return (ulong)index + reach < 2 * reach;
}

/* The exact test, for an access that failed the quick one. Returns the new state, and above it a
 * bit that says that the access may go ahead. */
CLASSERT_OUT_OF_LINE ulong classert_check_exactly(__global uint *log, uint first_slot,
                                                 classert_spread spread, uint state, uint site,
                                                 uint path, ulong start, long index, uint stride,
                                                 uint bytes, ulong size, uint id, uint forbidden)
{
    /* Some devices have 32-bit local addresses, so a pointer just before an object has wrapped. */
    if (!(id & CLASSERT_IN_GLOBAL) && start <= UINT_MAX && size <= INT_MAX)
        start = (int)start;
    ulong offset = start + (ulong)index * stride;
    int near = classert_is_near(index, stride);
    int inside = near && bytes <= size && offset <= size - bytes;
    ulong detail = (ulong)bytes << 32 | (inside ? id : id & ~CLASSERT_MISALIGNED);
    ulong ahead = 1UL << 32;
    if (CLASSERT_BOUNDS && (!inside || id & CLASSERT_MISALIGNED)) {
        if (!near) {
            offset = index;
            detail = (ulong)stride << 32 | (uint)detail | CLASSERT_BY_INDEX;
        }
        if (!CLASSERT_GOES_AHEAD(site, id & CLASSERT_NUMBER_MASK)) {
            state |= CLASSERT_SUPPRESSED;
            ahead = 0;
        }
    } else if (inside && id & forbidden) {
        site++;
    } else {
        return state | ahead;
    }
    return ahead | classert_record(log, first_slot, spread, state, site, path,
                                   CLASSERT_MEMORY_VALUES, offset, size, detail);
}

/* The forms of the quick test. Each lets a compiler hoist all but the use of the index out of a
 * loop. */
enum {
    CLASSERT_BY_OFFSET,      /* any index of 32 bits or fewer */
    CLASSERT_BY_LONG_OFFSET, /* any index */
    CLASSERT_BY_COUNT,       /* an index that is hardly ever negative */
    CLASSERT_BY_INT_COUNT,   /* the same, of type int: one 32-bit comparison */
};

CLASSERT_INLINE int classert_is_misaligned(classert_object object, ulong pointer, uint alignment)
{
    return CLASSERT_BOUNDS && pointer % alignment && object.id & CLASSERT_IN_GLOBAL;
}

/* The quick test, of `bytes` at pointer + index * stride + inner. It may fail a valid access. */
CLASSERT_INLINE bool classert_is_quick(classert_object object, ulong pointer, long index,
                                       uint stride, ulong inner, uint bytes, uint alignment,
                                       uint forbidden, int form)
{
    /* A member's test is that of its whole struct, so that several can share one. */
    int is_member = inner < stride && bytes <= stride - inner;
    ulong start = pointer - object.base + (is_member ? 0 : inner);
    ulong span = bytes > stride ? bytes : stride;
    int refuses = classert_is_misaligned(object, pointer, alignment) || object.id & forbidden;
    ulong size = refuses ? 0 : object.size;
    /* In a call nothing is hoisted, and the stride may be no constant to divide by. */
    if (!CLASSERT_INLINED)
        return (start + (ulong)index * stride < CLASSERT_LESS(size, span - 1)) & (index == (int)index);
    ulong for_strides = span > stride ? CLASSERT_LESS(size, span - stride) : size;
    ulong count = CLASSERT_LESS(for_strides, start) / stride;
    if (form == CLASSERT_BY_INT_COUNT)
        return (uint)index < (uint)(count >> 31 ? 1UL << 31 : count);
    if (form == CLASSERT_BY_COUNT)
        return (ulong)index < count;
    return (start + (ulong)index * stride < CLASSERT_LESS(size, span - 1)) &
           (form == CLASSERT_BY_OFFSET || classert_is_near(index, stride));
}

CLASSERT_INLINE bool classert_check(classert_context *cx, uint site, uint path,
                                    classert_object object, ulong pointer, long index, uint stride,
                                    ulong inner, uint bytes, uint alignment, uint forbidden,
                                    int form)
{
    if (!CLASSERT_RARELY(!classert_is_quick(object, pointer, index, stride, inner, bytes, alignment,
                                            forbidden, form)))
        return 1;
    int misaligned = classert_is_misaligned(object, pointer, alignment);
    ulong verdict = classert_check_exactly(
        cx->log, cx->first_slot, CLASSERT_SPREAD, cx->state, site, path,
        pointer - object.base + inner, index, stride, bytes, object.size,
        object.id | (misaligned ? CLASSERT_MISALIGNED : 0), forbidden);
    cx->state = (uint)verdict;
    return verdict >> 32;
}

/* Tests a subscript against one dimension of an array, or against a vector's lanes. */
CLASSERT_INLINE bool classert_check_index(classert_context *cx, uint site, uint path, long index,
                                         ulong count, uint stride, uint id)
{
    if (!CLASSERT_RARELY(CLASSERT_BOUNDS && (ulong)index >= count))
        return 1;
    bool goes_ahead = CLASSERT_GOES_AHEAD(site, id);
    cx->state |= goes_ahead ? 0 : CLASSERT_SUPPRESSED;
    classert_fail(cx, site, path, CLASSERT_MEMORY_VALUES, index, count * stride,
                  (ulong)stride << 32 | id | CLASSERT_BY_INDEX);
    return goes_ahead;
}

/* Tests `count` elements that are `step` elements apart. Returns how many of the first ones may be
 * touched. */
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
    return classert_check(cx, site, path, object, pointer, fit * step, bytes, 0, bytes, 1, 0,
                          CLASSERT_BY_LONG_OFFSET)
               ? count
               : fit;
}

CLASSERT_OUT_OF_LINE void classert_store_operands(__global uint *log, uint state, uint slot,
                                                  ulong a, ulong b, ulong c, ulong d)
{
    if (!(state & CLASSERT_CLAIMED))
        return;
    __global ulong *record = classert_claimed(log, state), *values = record + CLASSERT_VALUES;
    if ((uint)record[CLASSERT_SLOT] != slot + 1 || values[CLASSERT_HAS_OPERANDS])
        return;
    values[CLASSERT_HAS_OPERANDS] = 1;
    values[CLASSERT_OPERANDS] = a;
    values[CLASSERT_OPERANDS + 1] = b;
    values[CLASSERT_OPERANDS + 2] = c;
    values[CLASSERT_OPERANDS + 3] = d;
}

/* Follows a test that has failed. If that has just claimed the site's record, this adds the
 * variables that the index was computed from. */
CLASSERT_INLINE bool classert_operands(classert_context *cx, uint site, ulong a, ulong b, ulong c,
                                      ulong d)
{
    classert_store_operands(cx->log, cx->state, cx->first_slot + site, a, b, c, d);
    return 0;
}
