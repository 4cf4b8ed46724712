/* What an object carries for the uninit check. It comes before record.cl; uninit.cl has the rest.
 */

/* These members of classert_object say which of its parts were written. They are no struct of their
 * own, because rusticl keeps a struct in memory once it is copied into another, and then takes
 * minutes to compile the twin.
 *
 *   cell_space    where the cells are, or 0 if all of it counts as written
 *   cell_shift    a cell stands for 1 << this many bytes; a buffer's shadow has a byte for each
 *   cell_object   the object's number in a mark
 *   skipped       the bytes before `base`, if the object was narrowed to a member array
 *   in_...        the cells; only the pointer for their space is set */
#define CLASSERT_CELL_MEMBERS                 \
    uint cell_space, cell_shift, cell_object; \
    ulong skipped;                            \
    __private uint *in_private;               \
    __local uint *in_local;                   \
    __global uchar *in_buffer

#define CLASSERT_CLEAR_CELLS(object)                                             \
    ((object).cell_space = 0, (object).cell_shift = 0, (object).cell_object = 0, \
     (object).skipped = 0, (object).in_private = 0, (object).in_local = 0, (object).in_buffer = 0)

#define CLASSERT_COPY_CELLS(to, from)                                          \
    ((to).cell_space = (from).cell_space, (to).cell_shift = (from).cell_shift, \
     (to).cell_object = (from).cell_object, (to).skipped = (from).skipped,     \
     (to).in_private = (from).in_private, (to).in_local = (from).in_local,     \
     (to).in_buffer = (from).in_buffer)
