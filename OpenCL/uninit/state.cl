/* What an object carries for the uninit check. It comes before record.cl; uninit.cl has the rest.
 */

#ifndef CLASSERT_SETTING_UNINIT
#define CLASSERT_SETTING_UNINIT 0
#endif

/* Where the cells of local memory are. */
#if !(CLASSERT_SETTING_UNINIT & CLASSERT_CELLS_FIT)
#define CLASSERT_GROUP_SPACE __global
#else
#define CLASSERT_GROUP_SPACE __local
#endif

/* Whether any read has found memory unwritten, and the site at which that is recorded. */
#define CLASSERT_UNINIT_CONTEXT uint found_unwritten, unwritten_site;
#define CLASSERT_UNINIT_LEAVE                                                 \
    if (CLASSERT_RARELY(cx->found_unwritten &&                                \
                        (CLASSERT_SETTING_UNINIT & CLASSERT_TESTS_READS || cx->is_on_trial))) \
        classert_fail(cx, cx->unwritten_site, 0, 0, 0, 0, 0);

/* These members of classert_object say which of its parts were written. They are no struct of their
 * own, because rusticl keeps a struct in memory once it is copied into another, and then takes
 * minutes to compile the twin.
 *
 *   cell_space    where the cells are, or 0 if all of it counts as written
 *   cell_shift    a cell stands for 1 << this many bytes; a buffer's shadow has a byte for each
 *   cell_object   the object's number in a mark
 *   skipped       the bytes before `base`, if the object was narrowed to a member array
 *   in_...        the cells; only the pointer for their space is set */
#define CLASSERT_OBJECT_MEMBERS                 \
    uint cell_space, cell_shift, cell_object; \
    ulong skipped;                            \
    __private uint *in_private;               \
    CLASSERT_GROUP_SPACE uint *in_local;                   \
    __global uchar *in_buffer;

#define CLASSERT_START_OBJECT(object)                                             \
    ((object).cell_space = 0, (object).cell_shift = 0, (object).cell_object = 0, \
     (object).skipped = 0, (object).in_private = 0, (object).in_local = 0, (object).in_buffer = 0)

#define CLASSERT_COPY_CELLS(to, from)                                          \
    ((to).cell_space = (from).cell_space, (to).cell_shift = (from).cell_shift, \
     (to).cell_object = (from).cell_object, (to).skipped = (from).skipped,     \
     (to).in_private = (from).in_private, (to).in_local = (from).in_local,     \
     (to).in_buffer = (from).in_buffer)

#define CLASSERT_NARROW_OBJECT(part, outer) \
    (CLASSERT_COPY_CELLS(part, outer), (part).skipped += (part).base - (outer).base)
