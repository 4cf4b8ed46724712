/* For --html, the runtime defines CLASSERT_PICTURES, and a twin also counts each site's failures by
 * where their work-items are. layout.h says how a picture is laid out.
 *
 * The function that records cannot ask which work-item it is in. So a work-item works out its two
 * cells as it starts, and they travel in the high half of the `spread` that every record gets. */
#ifdef CLASSERT_PICTURES
typedef ulong classert_spread;

CLASSERT_INLINE uint classert_cell_along(ulong grid, uint axis, ulong id)
{
    return (uint)(id >> CLASSERT_GRID_SHIFT(grid, axis)) << CLASSERT_GRID_PLACE(grid, axis);
}

CLASSERT_INLINE uint classert_grid_cells(ulong launch, ulong group)
{
    uint in_launch = classert_cell_along(launch, 0, get_global_id(0) - get_global_offset(0)) |
                     classert_cell_along(launch, 1, get_global_id(1) - get_global_offset(1)) |
                     classert_cell_along(launch, 2, get_global_id(2) - get_global_offset(2));
    uint in_group = classert_cell_along(group, 0, get_local_id(0)) |
                    classert_cell_along(group, 1, get_local_id(1)) |
                    classert_cell_along(group, 2, get_local_id(2));
    return in_launch % CLASSERT_LAUNCH_GRID_CELLS | in_group << CLASSERT_LAUNCH_GRID_BITS;
}

/* Sets the word unless it is set, and returns whether it now has this value. */
CLASSERT_INLINE bool classert_claim(volatile __global uint *word, uint value)
{
    uint found = *word;
    if (!found)
        found = atomic_cmpxchg(word, 0u, value);
    return !found || found == value;
}

/* A slot's picture is of the first launch in which that slot has failed. */
CLASSERT_INLINE void classert_draw(__global uint *log, uint slot, classert_spread spread)
{
    volatile __global uint *owners = log + CLASSERT_PICTURE_OWNERS;
    uint launch = (uint)spread | ((1 << CLASSERT_LAUNCH_SHIFT) - 1), cells = (uint)(spread >> 32);
    uint number = 0;
    while (number < CLASSERT_PICTURE_COUNT && !classert_claim(owners + number, slot + 1))
        number++;
    if (number == CLASSERT_PICTURE_COUNT ||
        !classert_claim(log + CLASSERT_PICTURE_LAUNCHES + number, launch))
        return;
    volatile __global uint *counts = log + CLASSERT_PICTURE_CELLS + number * CLASSERT_PICTURE_WORDS;
    atomic_inc(counts + cells % CLASSERT_LAUNCH_GRID_CELLS);
    atomic_inc(counts + CLASSERT_LAUNCH_GRID_CELLS +
               cells / CLASSERT_LAUNCH_GRID_CELLS % CLASSERT_GROUP_GRID_CELLS);
}

#define CLASSERT_CELLS_OF(cx) ((ulong)(cx)->cells << 32)
#else
typedef uint classert_spread;
#define classert_draw(log, slot, spread)
#define CLASSERT_CELLS_OF(cx) 0
#endif
