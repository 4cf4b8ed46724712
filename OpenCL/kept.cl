/* The objects of pointers that are kept in private memory. src/instrument/writer/kept.h explains
 * the scheme. The instrumenter defines CLASSERT_KEEPS as 1 for a program that needs it. */

#if CLASSERT_KEEPS

#define CLASSERT_POINTER_BYTES sizeof(__global char *)
#define CLASSERT_ENTRIES_FOR(bytes) \
    (((bytes) + CLASSERT_POINTER_BYTES - 1) / CLASSERT_POINTER_BYTES)

/* It is empty while its object is CLASSERT_UNKNOWN. */
typedef struct {
    ulong pointer;
    classert_object object;
} classert_entry;

/* The entries for some place in a variable, and for all that follows it there. */
typedef struct {
    __private classert_entry *first;
    uint count;
} classert_entries;

CLASSERT_INLINE classert_entries classert_entries_in(__private classert_entry *first, uint count)
{
    classert_entries entries;
    entries.first = first;
    entries.count = count;
    return entries;
}

CLASSERT_INLINE classert_entries classert_no_entries(void)
{
    return classert_entries_in(0, 0);
}

/* Declares empty entries for the first `bytes` of a value. */
#define CLASSERT_ENTRIES(name, bytes)                                                      \
    classert_entry name##_room[CLASSERT_ENTRIES_FOR(bytes)];                               \
    classert_entries name = classert_entries_in(name##_room, CLASSERT_ENTRIES_FOR(bytes)); \
    classert_copy_entries(name, classert_no_entries(), bytes)

CLASSERT_INLINE void classert_copy_entries(classert_entries to, classert_entries from, uint bytes)
{
    for (uint i = 0; i < CLASSERT_ENTRIES_FOR(bytes) && i < to.count; i++)
        if (i < from.count)
            to.first[i] = from.first[i];
        else
            to.first[i].object.id = CLASSERT_UNKNOWN;
}

CLASSERT_INLINE classert_entries classert_entries_after(classert_entries entries, ulong bytes)
{
    ulong skipped = bytes / CLASSERT_POINTER_BYTES;
    uint at = skipped < entries.count ? (uint)skipped : entries.count;
    return classert_entries_in(entries.first + at, entries.count - at);
}

CLASSERT_INLINE classert_entries classert_entries_at(classert_object holder, ulong address)
{
    return classert_entries_after(
        classert_entries_in((__private classert_entry *)holder.entries, holder.entry_count),
        address - holder.base);
}

CLASSERT_INLINE classert_object classert_with_entries(classert_object holder,
                                                      classert_entries entries)
{
    holder.entries = (__private ulong *)entries.first;
    holder.entry_count = entries.count;
    return holder;
}

CLASSERT_INLINE classert_object classert_part_with_entries(classert_object outer, ulong base,
                                                           ulong size, uint id)
{
    classert_object part = classert_part(outer, base, size, id);
    return classert_with_entries(part, classert_entries_at(outer, part.base));
}

CLASSERT_INLINE void classert_keep(classert_entries entries, ulong pointer, classert_object object)
{
    if (entries.count) {
        entries.first->pointer = pointer;
        entries.first->object = object;
    }
}

/* Sets *object if the first entry, which must exist, is that of this pointer. */
CLASSERT_INLINE void classert_recall(classert_object *object, classert_entries entries,
                                     ulong pointer)
{
    if (entries.first->object.id != CLASSERT_UNKNOWN && entries.first->pointer == pointer)
        *object = entries.first->object;
}

#endif
