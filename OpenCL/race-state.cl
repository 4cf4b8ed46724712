/* What a work-item keeps for the race check, as a part of its context. race.cl has the check.
 *
 * The instrumenter defines CLASSERT_RACE as 0 or 1, and with it:
 *   CLASSERT_GLOBALS, CLASSERT_LOCALS   the most objects of each space that a kernel has
 *   CLASSERT_SITE_BITS                  how many bits any site's number fits in
 *   CLASSERT_LOCAL_CLASS                the word of proofs that sizes a shadow in local memory
 *   CLASSERT_HANDS_OVER, CLASSERT_SUB_GROUPS, CLASSERT_COPIES
 *                                       whether the program has such synchronisation */
#if CLASSERT_RACE

typedef struct {
    ulong word[CLASSERT_FIRST_WATCH + CLASSERT_GLOBALS + CLASSERT_LOCALS];
} classert_race_words;

/* A buffer or a local array, and where its cells are. Its size is 0 if it is not watched. */
typedef struct {
    ulong base, size, first_cell;
    uint shift, id;
} classert_region;

/* Who a work-item is in one address space, and which bits of a state say that. From the lowest,
 * they are its linear local id, its group's linear id, and its interval: how many barriers with
 * this space's fence it has passed. */
typedef struct {
    ulong me, local_mask, item_mask;
    uint unfenced; /* it has passed a barrier without that fence since its last with it */
    uint acquired; /* another work-item may have handed data over to it */
} classert_view;

/* One side of an async copy that has not been waited for. */
typedef struct {
    ulong first_cell, count, cells, step; /* `count` runs of `cells`, which start `step` apart */
    uint site, path, event, kind, is_local;
} classert_copy;
enum { CLASSERT_MOST_COPIES = 16 };

typedef struct {
    __global ulong *shadow;
    ulong cells, group_cell, group_flag; /* the count, and two cells of this work-group's own */
    ulong local_sizes, group_counts;
    classert_view global_view, local_view;
    classert_region globals[CLASSERT_GLOBALS], locals[CLASSERT_LOCALS];
#if CLASSERT_LOCAL_CLASS
    __local ulong *local_shadow;
#endif
#if CLASSERT_SUB_GROUPS
    uint sub_group_size;
#endif
#if CLASSERT_COPIES
    uint local_id, group_size, copy_count;
    uint any_copy, lost_copy; /* one has been made; one found no room here */
    classert_copy copies[CLASSERT_MOST_COPIES];
#endif
} classert_race;

#endif
