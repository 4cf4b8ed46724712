/* The uninit check, which src/instrument/checks/uninit/uninit.h explains.
 *
 * A mark is 0 for a value that was written. Otherwise its bits are, from the top:
 *   - one that says that the value is a plain copy of a buffer's bytes;
 *   - one that says that nothing has been computed from the value since its read;
 *   - the number of the read that found it unwritten, from 1;
 *   - the number of the object that was read, from 1;
 *   - the cell of that object, or all ones if its number does not fit. */

/* Where nothing is unwritten, the functions that read marks fold away, and all that is made of them. */
#if CLASSERT_SETTING_UNINIT & CLASSERT_NOTHING_UNWRITTEN
#define CLASSERT_HAS_MARKS 0
#define CLASSERT_READS_MARKS CLASSERT_INLINE
#else
#define CLASSERT_HAS_MARKS 1
#define CLASSERT_READS_MARKS CLASSERT_CALLED
#endif

#define CLASSERT_COPIED 0x80000000u
#define CLASSERT_UNCHANGED 0x40000000u
#define CLASSERT_ORIGIN 0x3fffffffu
#define CLASSERT_INDEX_BITS (30 - CLASSERT_READ_BITS - CLASSERT_OBJECT_BITS)
#define CLASSERT_LAST_INDEX ((1u << CLASSERT_INDEX_BITS) - 1)
#define CLASSERT_LAST_OBJECT ((1u << CLASSERT_OBJECT_BITS) - 1)

/* A cell holds the mark of the value that was last stored there, or this if there was none. */
#define CLASSERT_NEVER_WRITTEN UINT_MAX

enum {
    CLASSERT_CELLS_IN_PRIVATE = 1,
    CLASSERT_CELLS_IN_LOCAL = 2,
    CLASSERT_CELLS_IN_BUFFER = 4,
    CLASSERT_CELLS_IN_ANY = 7,
};

CLASSERT_INLINE uint classert_new_mark(uint read, uint object, ulong cell)
{
    return CLASSERT_UNCHANGED |
           (read << CLASSERT_OBJECT_BITS | (object & CLASSERT_LAST_OBJECT)) << CLASSERT_INDEX_BITS |
           (cell < CLASSERT_LAST_INDEX ? (uint)cell : CLASSERT_LAST_INDEX);
}

CLASSERT_INLINE uint classert_mark_of(uint content, uint read, uint object, ulong cell)
{
    return content == CLASSERT_NEVER_WRITTEN ? classert_new_mark(read, object, cell) : content;
}

/* Every read that may make a mark passes it through this. */
CLASSERT_INLINE uint classert_found(classert_context *cx, uint mark)
{
    if (CLASSERT_IN_RERUN(cx))
        return 0;
    cx->found_unwritten |= mark;
    return CLASSERT_HAS_MARKS ? mark : 0;
}

#define classert_cell_mark(content, read, object, cell) \
    classert_found(classert_cx, CLASSERT_HAS_MARKS ? classert_mark_of(content, read, object, cell) : 0)

#define CLASSERT_UNINIT_ENTER(doubt, gap) \
    classert_cx->found_unwritten = 0;     \
    classert_cx->unwritten_site = CLASSERT_SETTING_UNINIT & CLASSERT_TESTS_READS ? gap : doubt

CLASSERT_INLINE uint classert_unless_copied(uint mark)
{
    return mark & CLASSERT_COPIED ? 0 : mark;
}

/* A mark that has come from another work-item. One that is not there gives junk, which a twin cannot
 * always know, and which must not be taken for the number of a read. */
CLASSERT_INLINE uint classert_exchanged(int is_there, uint mark)
{
    uint read = (mark & CLASSERT_ORIGIN) >> (CLASSERT_INDEX_BITS + CLASSERT_OBJECT_BITS);
    return CLASSERT_HAS_MARKS && is_there && read - 1 < CLASSERT_READ_COUNT ? mark : 0;
}

/* The mark of a member whose struct is stored. */
CLASSERT_INLINE uint classert_member(uint mark, uint is_copy)
{
    return mark | (mark & is_copy * CLASSERT_UNCHANGED) << 1;
}

/* Records a fault at the mark's read, if it has one. The site `use` is the fault's other place. */
CLASSERT_READS_MARKS void classert_use(classert_context *cx, uint mark, uint use, uint path)
{
    if (!CLASSERT_HAS_MARKS || CLASSERT_IN_RERUN(cx) || !CLASSERT_RARELY(mark))
        return;
    uint read = (mark & CLASSERT_ORIGIN) >> (CLASSERT_INDEX_BITS + CLASSERT_OBJECT_BITS);
    uint object = mark >> CLASSERT_INDEX_BITS & CLASSERT_LAST_OBJECT;
    uint cell = mark & CLASSERT_LAST_INDEX;
    if (classert_fail(cx, CLASSERT_FIRST_READ + read - 1, path, CLASSERT_UNINIT_VALUES,
                      object ? CLASSERT_FIRST_MARKED + object : 0,
                      cell == CLASSERT_LAST_INDEX ? 0 : cell + 1, 0))
        classert_claimed(cx->log, cx->state)[CLASSERT_PATH] = (ulong)(use + 1) << 32 | path;
}

/* An object of which only the cells matter. Its id is a constant: the spaces that they may be in.
 * So a compiler drops the code for the others, which rusticl would crash on. */
typedef classert_object classert_cells;

CLASSERT_INLINE classert_cells classert_cells_in_private(__private uint *first, uint shift,
                                                         uint object)
{
    classert_cells cells = classert_unknown();
    cells.id = CLASSERT_CELLS_IN_PRIVATE;
    cells.cell_space = CLASSERT_HAS_MARKS ? CLASSERT_CELLS_IN_PRIVATE : 0;
    cells.in_private = first;
    cells.cell_shift = shift;
    cells.cell_object = object;
    return cells;
}

/* `count` is that of all the group's cells, and is 0 if the device has no room for them. */
CLASSERT_INLINE classert_cells classert_cells_in_local(CLASSERT_GROUP_SPACE uint *all, ulong count, ulong first,
                                                       uint shift, uint object)
{
    classert_cells cells = classert_unknown();
    cells.id = CLASSERT_CELLS_IN_LOCAL;
    cells.cell_space = CLASSERT_HAS_MARKS && count ? CLASSERT_CELLS_IN_LOCAL : 0;
    cells.in_local = all + first;
    cells.cell_shift = shift;
    cells.cell_object = object;
    return cells;
}

/* `start` is 1 + the offset of the argument's bytes in the shadow, or 0 if it has none. */
CLASSERT_INLINE classert_cells classert_cells_in_buffer(__global uchar *shadow, ulong start,
                                                        uint shift, uint object)
{
    classert_cells cells = classert_unknown();
    cells.cell_space = start ? CLASSERT_CELLS_IN_BUFFER : 0;
    cells.in_buffer = shadow + (start - (start != 0));
    cells.cell_shift = shift;
    cells.cell_object = object;
    return cells;
}

CLASSERT_INLINE classert_object classert_with_cells(classert_object object, classert_cells cells)
{
    CLASSERT_COPY_CELLS(object, cells);
    return object;
}

/* Of every `period` cells, those with a bit in `mask` become unwritten, and the others written. */
CLASSERT_INLINE void classert_reset_cells(__private uint *cells, uint count, uint period,
                                          ulong mask)
{
    for (uint i = 0; i < count; i++)
        cells[i] = mask >> i % period & 1 ? CLASSERT_NEVER_WRITTEN : 0;
}

CLASSERT_READS_MARKS void classert_reset_many_cells(__private uint *cells, uint count, uint period,
                                                    ulong mask)
{
    classert_reset_cells(cells, count, period, mask);
}

#define CLASSERT_LOCAL_CELL_PARAMETERS \
    CLASSERT_GROUP_SPACE uint *classert_group_cells, ulong classert_cell_count

#if !(CLASSERT_SETTING_UNINIT & CLASSERT_CELLS_FIT)
#define CLASSERT_FIND_GROUP_CELLS classert_group_cells += classert_group_id() * classert_cell_count
#else
#define CLASSERT_FIND_GROUP_CELLS
#endif

/* The group does this together, and then calls classert_share_cells. */
CLASSERT_CALLED void classert_reset_local_cells(classert_cells cells, uint count, uint period,
                                                ulong mask, uint id, uint items)
{
    for (uint i = id; cells.cell_space && i < count; i += items)
        cells.in_local[i] = mask >> i % period & 1 ? CLASSERT_NEVER_WRITTEN : 0;
}

#define CLASSERT_RESET_LOCAL_CELLS(cells, count, period, mask) \
    if (CLASSERT_HAS_MARKS)                                    \
    classert_reset_local_cells(cells, count, period, mask, classert_local_id(), classert_group_size())

CLASSERT_INLINE void classert_share_cells(void)
{
    if (CLASSERT_HAS_MARKS)
        barrier(CLASSERT_SETTING_UNINIT & CLASSERT_CELLS_FIT ? CLK_LOCAL_MEM_FENCE : CLK_GLOBAL_MEM_FENCE);
}

/* A place in an object: `skipped` bytes from the start of its cells, with `size` bytes from there
 * on. */
typedef classert_object classert_spot;

CLASSERT_INLINE classert_spot classert_spot_in(classert_cells cells, ulong size, ulong offset)
{
    cells.skipped += offset;
    cells.size = CLASSERT_LESS(size, offset);
    return cells;
}

CLASSERT_INLINE classert_spot classert_no_spot(void)
{
    return classert_spot_in(classert_unknown(), 0, 0);
}

CLASSERT_INLINE classert_spot classert_spot_at(classert_object object, ulong address, uint spaces)
{
    object.id = spaces;
    object.cell_space &= spaces;
    return classert_spot_in(object, object.size, address - object.base);
}

/* The functions below take no struct, which a call would have to copy. Each does nothing if `bytes`
 * is 0. `first` is the mark of the object's first cell. */

CLASSERT_INLINE uint classert_mark_at(uint first, ulong cell)
{
    return first | (cell < CLASSERT_LAST_INDEX ? (uint)cell : CLASSERT_LAST_INDEX);
}

CLASSERT_CALLED uint classert_load_from_shadow(__global uchar *shadow, ulong start, uint bytes,
                                               uint shift, uint first)
{
    /* With no marks, it only matters whether any read finds unwritten bytes. Data has no say in those
     * reads, so none waits for another group's write, and they need no second look. */
    if (!CLASSERT_HAS_MARKS)
        return bytes ? shadow[start] & shadow[start + bytes - 1] : 0;
    /* The second look goes past a cache that another group's write may not have reached. */
    volatile __global uchar *latest = shadow + start;
    if (!bytes || !CLASSERT_RARELY(shadow[start]) || !latest[0] || !latest[bytes - 1])
        return 0;
    return classert_mark_at(first, start >> shift) | CLASSERT_COPIED;
}

/* A buffer keeps only whether its bytes are unwritten. It takes that from a plain copy, since any
 * other unwritten value has just been reported. */
CLASSERT_CALLED void classert_store_in_shadow(__global uchar *shadow, ulong start, uint bytes,
                                              uint mark)
{
    uint unwritten = mark & CLASSERT_COPIED ? UINT_MAX : 0;
    if (bytes == sizeof(uint) && !((ulong)(shadow + start) % sizeof(uint)))
        *(__global uint *)(shadow + start) = unwritten;
    else
        for (uint i = 0; i < bytes; i++)
            shadow[start + i] = (uchar)unwritten;
}

/* A cell that is partly stored to counts as written. */
#define CLASSERT_DEFINE_CELLS(name, space, fresh)                                                 \
    CLASSERT_READS_MARKS uint classert_load_from_##name(space uint *cells, uint start, uint bytes, \
                                                        uint shift, uint first)                   \
    {                                                                                             \
        fresh space uint *latest = cells;                                                         \
        if (!CLASSERT_HAS_MARKS || !bytes || !CLASSERT_RARELY(cells[start >> shift]) ||           \
            !latest[(start + bytes - 1) >> shift])                                                \
            return 0;                                                                             \
        uint content = latest[start >> shift];                                                    \
        return content == CLASSERT_NEVER_WRITTEN ? classert_mark_at(first, start >> shift)        \
                                                 : content;                                       \
    }                                                                                             \
                                                                                                  \
    CLASSERT_READS_MARKS void classert_store_in_##name(space uint *cells, uint start, uint bytes, \
                                                       uint shift, uint mark)                     \
    {                                                                                             \
        uint within = (1u << shift) - 1;                                                          \
        uint count = CLASSERT_HAS_MARKS && bytes ? ((start & within) + bytes + within) >> shift : 0; \
        for (uint i = 0; i < count; i++)                                                          \
            cells[(start >> shift) + i] = (start | bytes) & within ? 0 : mark;                    \
    }

CLASSERT_DEFINE_CELLS(local, CLASSERT_GROUP_SPACE, volatile)
CLASSERT_DEFINE_CELLS(private, __private, )

/* `bytes` if they lie in the spot and its cells are in this space, and otherwise 0. */
CLASSERT_INLINE uint classert_followed(classert_spot spot, uint space, ulong offset, uint bytes)
{
    return bytes & -(uint)((spot.cell_space == space) & (offset + bytes <= spot.size));
}

/* The mark of the scalar at `offset` from a spot. One that is partly written counts as written. */
CLASSERT_INLINE uint classert_mark_in(classert_spot spot, ulong offset, uint bytes, uint read)
{
    ulong start = spot.skipped + offset;
    uint first = classert_new_mark(read, spot.cell_object, 0), mark = 0;
    if (spot.id & CLASSERT_CELLS_IN_BUFFER &&
        (CLASSERT_HAS_MARKS || CLASSERT_SETTING_UNINIT & CLASSERT_TESTS_READS))
        mark |= classert_load_from_shadow(
            spot.in_buffer, start, classert_followed(spot, CLASSERT_CELLS_IN_BUFFER, offset, bytes),
            spot.cell_shift, first);
    if (spot.id & CLASSERT_CELLS_IN_LOCAL)
        mark |= classert_load_from_local(
            spot.in_local, (uint)start, classert_followed(spot, CLASSERT_CELLS_IN_LOCAL, offset, bytes),
            spot.cell_shift, first);
    if (spot.id & CLASSERT_CELLS_IN_PRIVATE)
        mark |= classert_load_from_private(
            spot.in_private, (uint)start,
            classert_followed(spot, CLASSERT_CELLS_IN_PRIVATE, offset, bytes), spot.cell_shift, first);
    return mark;
}

#define classert_load_mark(spot, offset, bytes, read) \
    (CLASSERT_IN_RERUN(classert_cx) ? 0 : classert_found(classert_cx, classert_mark_in(spot, offset, bytes, read)))

CLASSERT_INLINE void classert_store_mark(classert_spot spot, ulong offset, uint bytes, uint mark)
{
    ulong start = spot.skipped + offset;
    if (spot.id & CLASSERT_CELLS_IN_BUFFER)
        classert_store_in_shadow(spot.in_buffer, start,
                                 classert_followed(spot, CLASSERT_CELLS_IN_BUFFER, offset, bytes), mark);
    if (spot.id & CLASSERT_CELLS_IN_LOCAL)
        classert_store_in_local(spot.in_local, (uint)start,
                                classert_followed(spot, CLASSERT_CELLS_IN_LOCAL, offset, bytes),
                                spot.cell_shift, mark);
    if (spot.id & CLASSERT_CELLS_IN_PRIVATE)
        classert_store_in_private(spot.in_private, (uint)start,
                                  classert_followed(spot, CLASSERT_CELLS_IN_PRIVATE, offset, bytes),
                                  spot.cell_shift, mark);
}

/* The same for the lanes of a wide vector, whose marks are a row: see rows.h in the instrumenter.
 * CLASSERT_ROW is such a row in an array of marks or cells. */
#define CLASSERT_ROW(lanes, first) (*(__private classert_row##lanes *)(first))
#define CLASSERT_DEFINE_ROWS(lanes)                                                              \
    typedef uint##lanes __attribute__((aligned(4))) classert_row##lanes;                         \
                                                                                                 \
    CLASSERT_READS_MARKS uint##lanes classert_marks_of##lanes(                                   \
        classert_context *cx, uint##lanes contents, uint read, uint object, ulong cell)          \
    {                                                                                            \
        uint row[lanes];                                                                         \
        CLASSERT_ROW(lanes, row) = contents;                                                     \
        for (uint i = 0; i < lanes; i++)                                                         \
            row[i] = classert_found(                                                             \
                cx, CLASSERT_HAS_MARKS ? classert_mark_of(row[i], read, object, cell + i) : 0);  \
        return CLASSERT_ROW(lanes, row);                                                         \
    }                                                                                            \
                                                                                                 \
    CLASSERT_READS_MARKS uint##lanes classert_marks_in##lanes(                                   \
        classert_context *cx, classert_spot spot, ulong offset, uint bytes, uint read)           \
    {                                                                                            \
        uint row[lanes];                                                                         \
        for (uint i = 0; i < lanes; i++)                                                         \
            row[i] = classert_found(cx, classert_mark_in(spot, offset + i * bytes, bytes, read));\
        return CLASSERT_ROW(lanes, row);                                                         \
    }                                                                                            \
                                                                                                 \
    CLASSERT_CALLED void classert_store_marks##lanes(classert_spot spot, ulong offset,         \
                                                       uint bytes, uint##lanes marks)            \
    {                                                                                            \
        uint row[lanes];                                                                         \
        CLASSERT_ROW(lanes, row) = marks;                                                        \
        for (uint i = 0; i < lanes; i++)                                                         \
            classert_store_mark(spot, offset + i * bytes, bytes, row[i]);                        \
    }

CLASSERT_DEFINE_ROWS(8)
CLASSERT_DEFINE_ROWS(16)
#define classert_cell_marks8(a, b, c, d) classert_marks_of8(classert_cx, a, b, c, d)
#define classert_load_marks8(a, b, c, d) classert_marks_in8(classert_cx, a, b, c, d)
#define classert_cell_marks16(a, b, c, d) classert_marks_of16(classert_cx, a, b, c, d)
#define classert_load_marks16(a, b, c, d) classert_marks_in16(classert_cx, a, b, c, d)

/* For an async copy of `count` elements of `size` bytes, which have `lanes` scalars. The whole
 * group makes such a call, so it can share the work and wait. `use` is -1 unless `to` is a buffer.
 */
CLASSERT_INLINE void classert_copy_marks(classert_context *cx, classert_spot to, ulong to_step,
                                         classert_spot from, ulong from_step, ulong count,
                                         uint size, uint scalar, uint lanes, uint read, int use,
                                         uint path)
{
    ulong fit = (use < 0 ? to.size : from.size) / size;
    if (!(use < 0 ? to.cell_space : from.cell_space))
        fit = to.cell_space ? to.size / size : 0;
    for (ulong i = classert_local_id(); i < count && i < fit; i += classert_group_size())
        for (uint at = 0; at < size; at += scalar) {
            uint mark = at < lanes * scalar
                            ? classert_found(cx, classert_mark_in(from, i * from_step * size + at, scalar, read))
                            : 0;
            if (use >= 0)
                classert_use(cx, classert_unless_copied(mark), use, path);
            classert_store_mark(to, i * to_step * size + at, scalar, mark);
        }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
}

/* The lanes of a colour that an image with this channel order keeps, as bits. */
CLASSERT_INLINE uint classert_channels(int order)
{
    return order == CLK_RGBA || order == CLK_BGRA || order == CLK_ARGB ? 15
           : order == CLK_RGB                                          ? 7
           : order == CLK_RG                                           ? 3
           : order == CLK_RA                                           ? 9
           : order == CLK_A                                            ? 8
                                                                       : 1;
}
