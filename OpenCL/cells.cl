/* What an object carries for the uninit check. It comes before record.cl; uninit.cl has the rest.
 */

#if CLASSERT_UNINIT

/* Says which parts of an object were written. Only the pointer for its `space` is set. */
typedef struct {
    uint space;    /* 0 if all of it counts as written */
    uint shift;    /* a cell stands for 1 << shift bytes; a buffer's shadow has one byte for each */
    uint object;   /* its number in a mark */
    ulong skipped; /* the bytes before a member array, to which the object has been narrowed */
    __private uint *in_private;
    __local uint *in_local;
    __global uchar *in_buffer;
} classert_cells;

CLASSERT_INLINE classert_cells classert_no_cells(void)
{
    classert_cells cells;
    cells.space = cells.shift = cells.object = 0;
    cells.skipped = 0;
    cells.in_private = 0;
    cells.in_local = 0;
    cells.in_buffer = 0;
    return cells;
}

#endif
